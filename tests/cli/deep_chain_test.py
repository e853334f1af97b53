import unittest

from command import CommandTest


class DeepChain(CommandTest):
    def test_a_chain_200000_deep_is_posed(self):
        answer = self.json("pose", self.write_chain(200_000))
        self.assertEqual(answer["poses"][0]["world"][-1][9:], [1, 2, 3])


if __name__ == "__main__":
    unittest.main()
