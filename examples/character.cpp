// A third-person character that stands, walks, runs up a slope, folds its arms as it goes, turns
// round and stops. Its feet stay planted. It prints its footsteps.
//
//   rigor export hero.fbx walk.fbx jog.fbx run.fbx crossarms.fbx -o hero.rig
//   character hero.rig
#include <fstream>
#include <iostream>
#include <iterator>
#include <rigor/runtime.hpp>

using namespace rigor;

GroundHit ground_under(const Vec3d& point) {  // Your physics goes here.
  return {point.z / 10, {0, 1, -0.1F}};
}

int main(int argc, char** argv) {
  std::ifstream file(argc > 1 ? argv[1] : "", std::ios::binary);
  const std::vector<char> bytes{std::istreambuf_iterator<char>(file), {}};
  const Result<Rig> rig = Rig::open(std::as_bytes(std::span(bytes)));
  if (!rig) return std::cerr << "usage: character HERO.rig: " << rig.error().message << '\n', 2;
  const Skeleton& skeleton = rig->skeleton();
  const std::optional<std::uint32_t> chest = skeleton.find("Spine2");
  if (!chest || rig->skins().empty()) return std::cerr << "It needs a skin and a Spine2.\n", 2;

  const Result<MotionSet> motions =
      MotionSet::build(*rig, {.blend_spaces = {{"move", {"crossarms", "walk", "jog", "run"}}},
                              .layers = {subtree_mask(skeleton, *chest)}});
  if (!motions) return std::cerr << motions.error().message << '\n', 2;
  Player player(*motions);
  Workspace workspace(skeleton);
  Pose pose = skeleton.rest_pose();
  std::vector<Float3x4> palette(rig->skins()[0].size());
  const Ground ground = ground_under;

  player.play("move");
  for (int frame = 0; frame < 720; ++frame) {
    const int second = frame / 60;  // The stick and the buttons.
    player.set_blend({second < 1 || second >= 11 ? 0 : second < 4 ? 1.2F : 4});  // Metres a second.
    if (frame == 300) player.play("crossarms", {.layer = 1, .ending = Ending::once, .speed = 2});
    if (second == 8) player.turn(radians(180.0F) / 60);

    advance(player, 1.0F / 60, workspace);
    VQd place = player.place();
    place.translation.y = ground_under(place.translation).height;
    player.set_place(place);
    sample(player, pose, workspace, ground);
    make_palette(skeleton, rig->skins()[0], pose, palette, workspace);  // For the GPU.

    for (const PlayedEvent event : player.events())
      std::cout << "frame " << frame << ": " << event.name << " at z = " << place.translation.z
                << '\n';
  }
  std::cout << "Its arms are " << (player.has_ended(1) ? "free" : "folded") << ".\n";
}
