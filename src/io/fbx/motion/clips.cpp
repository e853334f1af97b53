#include "fbx/motion/clips.hpp"

#include <algorithm>

#include "fbx/motion/channels.hpp"
#include "limits.hpp"

namespace rigor::fbx {
namespace {

/// A unit is one key read, or one driver evaluated once. A file that is keyed on every frame spends
/// less than a unit for each of its bytes.
Budget animation_budget(const Tree& tree) {
  return {16'000'000 + 4 * tree.inflated_size,
          "the animation takes more samples than the limit for a file of this size. Shorten the "
          "clip, or bake its curves when exporting"};
}

/// 0 if the file does not say.
double read_frame_rate(const Properties& settings) {
  constexpr std::int64_t custom = 14;
  constexpr double ntsc = 1000.0 / 1001;
  constexpr std::array<double, 19> by_time_mode{
      0,  120, 100,  60,        50, 48, 30, 30,        30 * ntsc, 30 * ntsc,
      25, 24,  1000, 24 * ntsc, 0,  96, 72, 60 * ntsc, 120 * ntsc};
  try {
    const std::int64_t mode = settings.integer("TimeMode");
    if (mode == custom) return std::clamp(settings.number("CustomFrameRate"), 0.0, 1e6);
    return mode > 0 && mode < std::ssize(by_time_mode)
               ? by_time_mode[static_cast<std::size_t>(mode)]
               : 0;
  } catch (const detail::Refusal&) {
    return 0;  // No key depends on it.
  }
}

std::vector<Driver> read_drivers(Stack& stack, std::span<const Binding> bindings,
                                 const NodeTransform& rest) {
  std::vector<Driver> drivers;
  for (const Binding& binding : bindings) {
    const std::optional<Input> input = find_input(binding.property);
    if (!input) continue;
    const Object& node = *binding.curve_node;
    const Vec3d& value = rest.get(*input);
    drivers.push_back(
        {binding.layer,
         *input,
         {stack.read_curve(node, "d|X", value.x), stack.read_curve(node, "d|Y", value.y),
          stack.read_curve(node, "d|Z", value.z)}});
  }
  return drivers;
}

template <class Value>
KeyData sample_part(Stack& stack, const Object& model, const NodeTransform& rest,
                    std::span<const Driver* const> drivers,
                    Value (NodeTransform::*read_part)() const, double least_size,
                    Warnings& warnings) {
  std::vector<const Curve*> curves;
  for (const Driver* const driver : drivers) {
    for (const Curve& curve : driver->curves) curves.push_back(&curve);
    curves.push_back(&driver->layer->weight);
  }
  bool passes_limits = false;
  KeyData keys = stack.sample<Value>(model, curves, least_size, [&](double time) {
    NodeTransform transform = rest;
    for (const Driver* const driver : drivers) driver->apply(time, transform);
    passes_limits = passes_limits || transform.passes_limits();
    return (transform.*read_part)();
  });
  if (passes_limits) warn_of_limits(model, warnings);
  return keys;
}

void add_tracks(Stack& stack, const Object& model, std::span<const Binding> bindings,
                doc::Clip& clip, Warnings& warnings) {
  const NodeTransform rest(model);
  std::vector<Driver> drivers = read_drivers(stack, bindings, rest);
  choose_layer_order(drivers, rest, [&] { return stack.frames(clip.fps, drivers.size()); });

  // With a pivot or an offset, the translation depends on every input.
  const bool has_pivot =
      rest.pivot_reach() > 0 || std::ranges::any_of(drivers, [](const Driver& driver) {
        return driver.input >= Input::rotation_pivot;
      });
  std::vector<const Driver*> moving;
  std::vector<const Driver*> turning;
  std::vector<const Driver*> scaling;
  for (const Driver& driver : drivers) {
    const Input input = driver.input;
    if (has_pivot || input == Input::translation) moving.push_back(&driver);
    if (input == Input::rotation || input == Input::pre_rotation || input == Input::post_rotation)
      turning.push_back(&driver);
    if (input == Input::scaling) scaling.push_back(&driver);
  }
  if (!turning.empty() && model.properties.integer("QuaternionInterpolate") != 0) {
    warnings.warn(WarningKind::motion, model.place(),
                  "QuaternionInterpolate is ignored: angles are interpolated one by one");
  }

  const auto add = [&](Part part, std::span<const Driver* const> inputs, auto read_part,
                       double least_size) {
    if (inputs.empty()) return;
    clip.tracks.push_back(
        to_track(sample_part(stack, model, rest, inputs, read_part, least_size, warnings),
                 model.index, part));
  };
  add(Part::translation, moving, &NodeTransform::translation, rest.pivot_reach());
  add(Part::rotation, turning, &NodeTransform::rotation, 0);
  add(Part::scale, scaling, &NodeTransform::scale, 0);
}

}  // namespace

void read_clips(const Scene& scene, const MorphUses& morphs, Document& document,
                Warnings& warnings) {
  const CurveFormat format(scene.tree());
  Budget budget = animation_budget(scene.tree());
  const std::span<const Object* const> stacks = scene.objects_of("AnimationStack");
  if (std::uint64_t{stacks.size()} * document.nodes.size() > detail::max_nodes_times_clips) {
    throw detail::Refusal("the count of nodes times the count of clips passes the limit of " +
                              std::to_string(detail::max_nodes_times_clips),
                          ErrorKind::limit);
  }
  for (const Object* const object : stacks) {
    Stack stack(*object, format, budget, warnings);
    doc::Clip clip{.name = object->name(),
                   .time_offset = stack.time_offset(),
                   .start = stack.seconds(stack.span().start),
                   .end = stack.seconds(stack.span().stop),
                   .fps = read_frame_rate(scene.settings())};
    for (const auto& [target, bindings] : stack.bindings()) {
      if (target->type() == "Model") add_tracks(stack, *target, bindings, clip, warnings);
    }
    clip.channels = read_channels(stack, document.nodes, morphs, warnings);
    document.clips.push_back(std::move(clip));
  }
}

}  // namespace rigor::fbx
