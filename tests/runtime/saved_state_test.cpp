#include <cstring>

#include "actor.hpp"

namespace rigor::test {
namespace {

/// Plays a busy half second.
void carry_on(Actor& actor) {
  actor.player.play("crossarms", {.layer = 1});
  actor.run(7);
  actor.player.play("idle");
  actor.player.turn(0.2F);
  actor.run(23);
}

TEST(SavedState, CopiesAndRestoresToTheBit) {
  Actor first;
  first.player.play("run");
  first.run(20);
  first.player.play("move");
  first.player.set_blend({2});
  first.run(4);
  const std::vector<std::byte> saved(first.player.state().begin(), first.player.state().end());
  Actor copy;
  copy.player = first.player;
  Actor restored;
  ASSERT_FALSE(restored.player.restore(saved));
  carry_on(first);
  for (Actor* other : {&copy, &restored}) {
    carry_on(*other);
    EXPECT_TRUE(std::ranges::equal(other->player.state(), first.player.state()));
    EXPECT_EQ(worst_gap(locals_of(other->pose), locals_of(first.pose)), 0);
  }
}

/// In a transition, a blend and a step, with a change still to come.
std::vector<std::byte> busy_state() {
  Actor actor;
  actor.player.play("run");
  actor.run(9);
  actor.player.play("move");
  actor.player.set_blend({2});
  actor.run(3);
  actor.player.play("jog", {.layer = 1});
  return {actor.player.state().begin(), actor.player.state().end()};
}

bool has_finite_pose(const Actor& actor) {
  std::array<float, 2> channels{};
  sample(actor.player, channels);
  return std::isfinite(channels[0] + channels[1]) && is_finite(actor.player.place()) &&
         std::ranges::all_of(locals_of(actor.pose), [](const auto& own) { return is_finite(own); });
}

TEST(SavedState, OfAnotherSizeOrSetIsRefused) {
  Player player(walker_motions());
  const std::vector<std::byte> saved = busy_state();
  EXPECT_TRUE(player.restore(std::span(saved).first(100)));
  EXPECT_TRUE(player.restore(Player(ramps()).state()));
}

TEST(SavedState, WithAWordThatIsNoNumberIsRefusedOrHarmless) {
  const std::vector<std::byte> saved = busy_state();
  Actor actor;
  // The offsets, which come after these words, are all checked alike.
  for (std::size_t word = 0; word < saved.size() / 4; word += word < 340 ? 1 : 97) {
    for (const float wrong : {std::nanf(""), std::numeric_limits<float>::infinity(), -3e38F}) {
      std::vector<std::byte> damaged = saved;
      std::memcpy(&damaged[4 * word], &wrong, sizeof wrong);
      if (actor.player.restore(damaged)) continue;
      for (int frame = 0; frame < 2; ++frame) {
        advance(actor.player, tick, actor.workspace);
        sample(actor.player, actor.pose, actor.workspace);
      }
      ASSERT_TRUE(has_finite_pose(actor)) << wrong << " in word " << word;
    }
  }
}

TEST(SavedState, ThatThePlayerMadeIsTakenBackWhateverItWasGiven) {
  Random random(26);
  const auto any = [&] {
    constexpr std::array sizes{0.0F, 1e-30F, 1e-4F, 0.02F, 0.02F, 1.0F, 1e5F, 1e11F, 3e38F};
    return sizes[static_cast<std::size_t>(random.between(0, 8.99))];
  };
  const auto any_signed = [&] { return random.between(0, 1) < 0.5 ? any() : -any(); };
  Actor actor;
  Player other(walker_motions());
  for (std::uint32_t i = 0; i < 600; ++i) {
    const std::uint32_t layer = i / 5 % 3;
    if (i % 5 == 0) {
      actor.player.play(
          i / 15 % 6, {layer, i % 4 == 0 ? Ending::once : Ending::loop, any_signed(), any(), 0.5F});
    }
    if (i % 5 == 1) actor.player.set_blend({any_signed(), any_signed()}, layer, any());
    if (i % 5 == 2) actor.player.set_speed(any_signed(), layer, any());
    if (i % 20 == 3) actor.player.set_place({.translation = {any_signed() * 1e269, 0, 0}});
    if (i % 20 == 8) actor.player.carry_to({.translation = {0, any_signed() * 1e269, 0}});
    if (i % 20 == 13) actor.player.set_place({});
    if (i % 5 == 4) actor.player.turn(any_signed());
    advance(actor.player, any(), actor.workspace);
    sample(actor.player, actor.pose, actor.workspace);
    ASSERT_TRUE(has_finite_pose(actor)) << i;
    ASSERT_FALSE(other.restore(actor.player.state())) << i;
  }
}

TEST(SavedState, ALoopPlaysOnAfterAnyLengthOfTime) {
  Actor actor(ramps());
  actor.player.play("rise", {.speed = 1e11F});
  advance(actor.player, 1e11F, actor.workspace);
  actor.player.set_speed(1, 0, 0);
  actor.run(1, 0.25F);
  EXPECT_FLOAT_EQ(actor.x(), 0.25F);
}

}  // namespace
}  // namespace rigor::test
