import unittest

from command import CommandTest


class DeepChain(CommandTest):
    def write_chain(self, depth):
        nodes = [{"children": [i + 1]} for i in range(depth - 1)] + [{"name": "x" * 9999}]
        nodes[0]["translation"] = [1, 2, 3]
        return self.write("chain.gltf", nodes)

    def test_a_chain_200000_deep_is_posed(self):
        answer = self.json("pose", self.write_chain(200_000))
        self.assertEqual(answer["poses"][0]["world"][-1][9:], [1, 2, 3])

    def test_text_grows_neither_with_depth_nor_with_one_long_name(self):
        chain = self.write_chain(2000)
        self.assertIn("[1999] xxx", self.rigor("info", chain).stdout)
        for command in ["info", "pose"]:
            self.assertLess(len(self.rigor(command, chain).stdout), 200 * 2000)


if __name__ == "__main__":
    unittest.main()
