#include "game.hpp"

#include "hero.hpp"
#include "players.hpp"
#include "walker.hpp"

namespace rigor::bench {
namespace {

constexpr std::size_t hero_count = 32;

Race character_race() {
  const auto bytes = std::make_shared<std::vector<std::byte>>(tools::write_walker());
  const Rig rig = *Rig::open(*bytes);
  const auto pose = std::make_shared<Pose>(rig.skeleton().size());
  const auto workspace = std::make_shared<Workspace>(rig.skeleton());
  const auto heroes = std::make_shared<std::vector<Hero>>();
  for (std::size_t i = 0; i < hero_count; ++i)
    heroes->emplace_back(rig).update(0.031 * static_cast<double>(i), 0, {}, *pose, *workspace);
  const auto run = [=, keep_alive = bytes] {
    for (Hero& hero : *heroes) hero.update(1.0 / 60, 0.4F, {3, 1.7F, 9}, *pose, *workspace);
  };
  return {0, hero_count, {{"rigor", run}}};
}

constexpr std::size_t crowd_count = 1000;

std::shared_ptr<Players> walkers(std::size_t count, Players::Work work) {
  return std::make_shared<Players>(*Rig::open(tools::write_walker()), count, work);
}

Race player_race() {
  const auto heroes = walkers(hero_count, Players::Work::gaits);
  return {0, hero_count, {{"rigor", [=] { heroes->update_heroes({3, 1.7F, 9}); }}}};
}

Race gaits_race() {
  const auto crowd = walkers(crowd_count, Players::Work::gaits);
  return {0, crowd_count, {{"rigor", [=] { crowd->update_together(); }}}};
}

Race one_clip_race() {
  const auto crowd = walkers(crowd_count, Players::Work::one_clip);
  return {0,
          crowd_count,
          {{"rigor", [=] { crowd->update_together(); }},
           {"animate alone", [=] { crowd->animate_without_players(); }}}};
}

Race open_race() {
  return {
      0, 1, {{"rigor", [bytes = tools::write_walker()] { static_cast<void>(*Rig::open(bytes)); }}}};
}

}  // namespace

void add_game_cases(std::vector<Case>& cases) {
  cases.push_back({"character", "characters", hero_count, Chart::no, character_race});
  cases.push_back({"player", "characters", hero_count, Chart::no, player_race});
  cases.push_back({"players-gaits", "characters", crowd_count, Chart::no, gaits_race});
  cases.push_back({"players-one-clip", "characters", crowd_count, Chart::no, one_clip_race});
  cases.push_back({"open", "files", 1, Chart::no, open_race});
}

}  // namespace rigor::bench
