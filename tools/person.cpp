#include "person.hpp"

#include <numbers>
#include <utility>

namespace rigor::test {
namespace {

/// In the order of `Names`. `%` stands for the side.
const std::map<std::string, std::array<std::string, 5>> usual_names{
    {"root", {"Root", "root", "Bip01", "root", "Reference"}},
    {"hips", {"Hips", "pelvis", "Bip01 Pelvis", "DEF-hips", "Hips"}},
    {"spine", {"Spine", "spine_0", "Bip01 Spine", "DEF-spine.00", "Back"}},
    {"chest", {"Chest", "spine_09", "Bip01 Spine9", "DEF-spine.009", "Chest"}},
    {"neck", {"Neck", "neck_0", "Bip01 Neck", "DEF-neck.00", "Neck"}},
    {"head", {"Head", "head", "Bip01 Head", "DEF-head", "Head"}},
    {"collar", {"%Shoulder", "clavicle_%", "Bip01 % Clavicle", "DEF-shoulder.%", "%Collar"}},
    {"arm", {"%Arm", "upperarm_%", "Bip01 % UpperArm", "DEF-upper_arm.%", "%Shoulder"}},
    {"forearm", {"%ForeArm", "lowerarm_%", "Bip01 % Forearm", "DEF-forearm.%", "%Elbow"}},
    {"twist",
     {"%ForeArmRoll", "lowerarm_twist_%", "Bip01 % ForeTwist", "DEF-forearm.%.001", "%Roll"}},
    {"hand", {"%Hand", "hand_%", "Bip01 % Hand", "DEF-hand.%", "%Wrist"}},
    {"thigh", {"%UpLeg", "thigh_%", "Bip01 % Thigh", "DEF-thigh.%", "%Hip"}},
    {"shin", {"%Leg", "calf_%", "Bip01 % Calf", "DEF-shin.%", "%Knee"}},
    {"foot", {"%Foot", "foot_%", "Bip01 % Foot", "DEF-foot.%", "%Ankle"}},
    {"toe", {"%ToeBase", "ball_%", "Bip01 % Toe0", "DEF-toe.%", "%Toe"}}};

std::string name_for(const std::string& key, Names names, std::size_t index) {
  if (names >= Names::numbers)
    return names == Names::none ? "" : std::string("j").append(std::to_string(index * 7919 % 997));
  const std::size_t end = key.find_first_of(".0123456789");
  const auto found = usual_names.find(key.substr(0, end));
  if (found == usual_names.end()) return key;
  std::string name = found->second[static_cast<std::size_t>(names)];
  const std::size_t side = name.find('%');
  if (side == std::string::npos) return end == std::string::npos ? name : name + key.substr(end);
  const bool is_spelt_out = names == Names::mixamo || names == Names::hinges;
  return name.replace(side, 1,
                      !is_spelt_out        ? key.substr(end + 1)
                      : key.ends_with('L') ? "Left"
                                           : "Right");
}

}  // namespace

Build Build::times(double size) const {
  Build scaled = *this;
  for (double* const length :
       {&scaled.thigh, &scaled.shin, &scaled.ankle, &scaled.foot, &scaled.hip_width, &scaled.trunk,
        &scaled.shoulder_width, &scaled.upper_arm, &scaled.forearm, &scaled.sole, &scaled.stoop})
    *length *= size;
  return scaled;
}

Person::Person(const Build& of_build) : build(of_build), random_(build.axes_seed) {
  const double trunk = build.trunk;
  if (build.has_loose_feet) add("root", "", {});
  add("hips", build.has_loose_feet ? "root" : "",
      {0, build.ankle + build.shin + build.thigh + trunk * 5 / 54, 0});
  std::string above = "hips";
  for (int i = 1; i <= build.spine_joints; ++i) {
    const std::string key = i < build.spine_joints ? "spine" + std::to_string(i - 1) : "chest";
    add(key, std::exchange(above, key), {0, trunk * 42 / 54 / build.spine_joints, 0});
  }
  for (int i = 0; i <= build.neck_joints; ++i) {
    const std::string key = i < build.neck_joints ? "neck" + std::to_string(i) : "head";
    add(key, std::exchange(above, key),
        {0, trunk * (i == 0 ? 12.0 : 10.0 / build.neck_joints) / 54,
         i == 0 ? 0 : build.stoop / build.neck_joints});
  }
  add_side(".L", 1);
  add_side(".R", -1);
  const Stand bound{
      {{"arm.L", turn({0, 0, -1}, build.arm_drop)}, {"arm.R", turn({0, 0, 1}, build.arm_drop)}}};
  rest_in(bound);
  if (!build.has_skin) return;

  doc::Skin& skin = document.skins.emplace_back();
  doc::Primitive points{.weights_per_vertex = 1, .topology = doc::Topology::points};
  for (const VQd& world : world_in(bound)) {
    points.positions.push_back(cast<float>(world.translation + Vec3d{0.2, 0, 0}));
    points.joints.push_back(static_cast<std::uint16_t>(skin.joints.size()));
    points.weights.push_back(1);
    skin.joints.push_back(static_cast<std::uint32_t>(skin.joints.size()));
    skin.inverse_binds.push_back(cast<float>(to_affine(inverse(world))));
  }
  // A root and the bare tips of legs move nothing.
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    if (keys_[i] == "root" || keys_[i].starts_with("tip"))
      points.joints[i] = static_cast<std::uint16_t>((*this)["hips"]);
  }
  if (build.sole > 0) add_soles(points);
  document.meshes.push_back({.primitives = {points}});
  document.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
}

void Person::add(const std::string& key, const std::string& parent, const Vec3d& offset) {
  const std::int32_t carrier =
      parent.empty() ? no_parent : static_cast<std::int32_t>((*this)[parent]);
  nodes_[key] = static_cast<std::uint32_t>(keys_.size());
  t_pose_.push_back({build.axes_seed ? random_.rotation() : Quatd{},
                     parent.empty() ? offset : t_pose_[(*this)[parent]].translation + offset});
  const bool is_loose = build.has_loose_feet && key.starts_with("foot");
  document.nodes.push_back(
      {.name = name_for(key, build.names, keys_.size()), .parent = is_loose ? 0 : carrier});
  keys_.push_back(key);
  carriers_.push_back(carrier);
}

void Person::add_side(const std::string& side, double outwards) {
  const auto limb = [&](const std::string& key, const std::string& parent, const Vec3d& offset) {
    add(key + side, nodes_.contains(parent) ? parent : parent + side,
        offset * Vec3d{outwards, 1, 1});
  };
  limb("collar", "chest", {build.shoulder_width / 6, build.trunk * 4 / 54, 0});
  limb("arm", "collar", {build.shoulder_width * 5 / 6, 0, 0});
  limb("forearm", "arm", {build.upper_arm, 0, 0});
  if (build.has_twist_joints) limb("twist", "forearm", {build.forearm / 2, 0, 0});
  limb("hand", build.has_twist_joints ? "twist" : "forearm",
       {build.forearm / (build.has_twist_joints ? 2 : 1), 0, 0});
  const std::array<std::string, 5> fingers{"thumb", "index", "middle", "ring", "pinky"};
  for (std::size_t i = 0; i < fingers.size() && build.has_fingers; ++i) {
    const Vec3d base =
        i == 0 ? Vec3d{0.1, -0.04, 0.12} : Vec3d{0.35, 0, 0.16 - 0.08 * static_cast<double>(i)};
    const Vec3d bone = i == 0 ? Vec3d{0.08, -0.04, 0.08} : Vec3d{0.12, 0, 0};
    limb(fingers[i] + '0', "hand", base * build.forearm);
    limb(fingers[i] + '1', fingers[i] + '0', bone * build.forearm);
    limb(fingers[i] + '2', fingers[i] + '1', bone * build.forearm);
  }
  limb("thigh", "hips", {build.hip_width, -build.trunk * 5 / 54, 0});
  limb("shin", "thigh", {0, -build.thigh, 0});
  if (build.has_loose_feet) limb("tip", "shin", {0, -build.shin, 0});
  if (build.foot_joints != FootJoints::none) limb("foot", "shin", {0, -build.shin, 0});
  if (build.foot_joints == FootJoints::with_toes)
    limb("toe", "foot", {0, -build.ankle, build.foot});
}

void Person::add_soles(doc::Primitive& points) const {
  for (const auto& [side, outwards] : {std::pair{".L", 1.0}, {".R", -1.0}}) {
    for (const double z : {-build.sole / 3, std::min(build.foot, build.sole), build.sole}) {
      std::string key = build.foot_joints == FootJoints::none ? "shin" : "foot";
      if (build.foot_joints == FootJoints::with_toes && z > build.foot) key = "toe";
      for (const double x : {0.6, 1.4}) {
        points.positions.push_back(cast<float>(Vec3d{outwards * x * build.hip_width, 0, z}));
        points.joints.push_back(static_cast<std::uint16_t>((*this)[key + side]));
        points.weights.push_back(1);
      }
    }
  }
}

std::vector<VQd> Person::world_in(const Stand& stand) const {
  std::vector<VQd> world;
  std::vector<Quatd> turns;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    const auto above = static_cast<std::size_t>(carriers_[i]);
    const bool is_top = carriers_[i] == no_parent;
    const auto given = stand.turns.find(keys_[i]);
    turns.push_back(given != stand.turns.end() ? given->second : is_top ? Quatd{} : turns[above]);
    const Vec3d origin =
        is_top ? t_pose_[i].translation
               : world[above].translation +
                     transform_vector(t_pose_[i].translation - t_pose_[above].translation,
                                      turns[above]);
    world.push_back(
        {mul(t_pose_[i].rotation, turns[i]), keys_[i] == "hips" ? origin + stand.shift : origin});
  }
  return world;
}

VQd Person::local_in(std::span<const VQd> world, std::size_t node) const {
  const std::int32_t parent = document.nodes[node].parent;
  return parent == no_parent ? world[node]
                             : mul(world[node], inverse(world[static_cast<std::size_t>(parent)]));
}

void Person::rest_in(const Stand& stand) {
  const std::vector<VQd> world = world_in(stand);
  for (std::size_t i = 0; i < world.size(); ++i)
    document.nodes[i].rest = to_vqv(local_in(world, i));
}

void Person::add_clip(double seconds, const std::function<Stand(double time)>& at, double fps) {
  doc::Clip& clip = document.clips.emplace_back();
  clip = {.name = "clip", .end = static_cast<float>(seconds)};
  for (std::uint32_t node = 0; node < keys_.size(); ++node) {
    clip.tracks.push_back({node, Part::rotation});
    if (keys_[node] == "hips" || (build.has_loose_feet && keys_[node].starts_with("foot")))
      clip.tracks.push_back({node, Part::translation});
  }
  for (int frame = 0; frame <= std::lround(seconds * fps); ++frame) {
    const std::vector<VQd> world = world_in(at(frame / fps));
    for (Track& track : clip.tracks) {
      const VQd local = local_in(world, track.joint);
      track.times.push_back(static_cast<float>(frame / fps));
      if (track.part == Part::rotation) append_value(track.values, local.rotation);
      if (track.part == Part::translation) append_value(track.values, local.translation);
    }
  }
}

Stand Person::walking(double time) const {
  constexpr double pi = std::numbers::pi;
  const double leg = build.thigh + build.shin;
  const double swing = std::sin(2 * pi * time);
  Stand stand{
      {{"hips", turn({0, 1, 0}, 6 * swing)},
       {"chest", mul(turn({1, 0, 0}, 8 * std::cos(2 * pi * time)), turn({0, 1, 0}, -15 * swing))},
       {"head", mul(turn({1, 0, 0}, 10 * swing), turn({0, 1, 0}, 30 * swing))}},
      {0, -0.07 * leg, stride() * time}};
  const std::vector<VQd> world = world_in(stand);
  for (const auto& [side, outwards] : {std::pair{".L", 1.0}, {".R", -1.0}}) {
    const auto key = [suffix = side](const char* stem) { return stem + std::string(suffix); };
    const double delay = outwards > 0 ? 0 : 0.5;
    const double steps = std::floor(time - delay);
    const double air = std::max(time - delay - steps - 0.6, 0.0) / 0.4;
    const Vec3d ankle{outwards * build.hip_width, build.ankle + 0.12 * leg * std::sin(pi * air),
                      stride() * (steps + delay + 0.3 + (1 - std::cos(pi * air)) / 2)};
    const Vec3d line = ankle - world[(*this)[key("thigh")]].translation;
    const auto corner = [&](double near, double far) {
      return std::acos((near * near + dot(line, line) - far * far) / (2 * near * length(line)));
    };
    const Quatd aim = rotation_between(Vec3d{0, -1, 0}, line);
    stand.turns[key("thigh")] =
        mul(from_axis_angle(Vec3d{-1, 0, 0}, corner(build.thigh, build.shin)), aim);
    stand.turns[key("shin")] =
        mul(from_axis_angle(Vec3d{1, 0, 0}, corner(build.shin, build.thigh)), aim);
    stand.turns[key("foot")] = {};

    const Quatd arm = mul(turn({0, 0, -outwards}, 70), turn({1, 0, 0}, 30 * outwards * swing));
    stand.turns[key("arm")] = arm;
    stand.turns[key("forearm")] = mul(turn({0, -outwards, 0}, 45 + 20 * swing), arm);
  }
  return stand;
}

Quatd Person::turn_in(std::span<const Affined> world, const std::string& key) const {
  return mul(inverse(t_pose_[(*this)[key]].rotation),
             nearest_vq(world[(*this)[key]]).value.rotation);
}

}  // namespace rigor::test
