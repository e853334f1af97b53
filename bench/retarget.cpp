#include "retarget.hpp"

namespace rigor::bench {
namespace {

constexpr std::size_t retargeted_characters = 128;

/// The skeleton with longer bones and three more joints in front, so that no joint keeps its lane.
Skeleton taller_relative(const Skeleton& skeleton) {
  std::vector<Joint> joints{{"prop 1"}, {"prop 2"}, {"prop 3"}};
  for (Joint joint : skeleton.joints()) {
    if (joint.parent != no_parent) joint.parent += 3;
    joint.rest.translation = joint.rest.translation * 1.15F;
    joints.push_back(std::move(joint));
  }
  return *Skeleton::build(std::move(joints));
}

/// From the packed clip to palettes, beside the same motion packed for the taller skeleton itself.
Race retarget_race(const Subject& subject) {
  std::vector<Joint> joints(subject.skeleton.joints().begin(), subject.skeleton.joints().end());
  for (std::size_t i = 0; i < joints.size(); ++i) joints[i].name = "joint " + std::to_string(i);
  const Skeleton source = *Skeleton::build(std::move(joints));
  const Skeleton target = taller_relative(source);
  const PackOptions options{.precision = 1e-4 / subject.metres_per_unit,
                            .reach = 0.03 / subject.metres_per_unit};
  const Clip bound = *Retargeter::build(source, target)
                          ->bind(pack(*Clip::build(source, subject.tracks), options)->clip);

  const Skin skin = *Skin::build(target, target.depth_first().subspan(3));
  const auto workspace = std::make_shared<Workspace>(target);
  const auto palettes =
      std::make_shared<std::vector<Float3x4>>(retargeted_characters * skin.size());
  const auto playing = [&](std::string name, const Clip& played) {
    const auto clip = std::make_shared<Clip>(played);
    std::vector<Character> characters;
    for (const float time : scattered_times(subject, retargeted_characters))
      characters.push_back({clip.get(), clip->start() + time});
    return Contender{std::move(name), [=, keep_alive = clip] {
                       animate(target, skin, characters, *palettes, *workspace);
                     }};
  };
  return {0,
          palettes->size(),
          {playing("rigor", bound), playing("own clip", pack(bound, options)->clip)}};
}

}  // namespace

void add_retarget_case(const Subject& subject, std::vector<Case>& cases) {
  cases.push_back({"play-retargeted", "characters", retargeted_characters, Chart::no,
                   [&subject] { return retarget_race(subject); }, subject.name});
}

}  // namespace rigor::bench
