#include "fbx/motion/channels.hpp"

#include <algorithm>

#include "rigor/document/detail/viewport_cameras.hpp"

namespace rigor::fbx {
namespace {

/// One number of one property, through all the layers that animate it.
class LayeredNumber {
 public:
  /// An empty `component` stands for the only one that the property has.
  LayeredNumber(Stack& stack, std::span<const Binding> bindings, double rest,
                std::string_view component = {})
      : rest_(rest) {
    for (const Binding& binding : bindings) {
      const Object& node = *binding.curve_node;
      std::string name(component);
      if (name.empty()) {
        name = node.sources.empty() ? "d|" + std::string(binding.property)
                                    : std::string(node.sources[0].property);
      }
      layers_.emplace_back(binding.layer, stack.read_curve(node, name, rest));
    }
  }

  [[nodiscard]] double at(double time) const {
    double value = rest_;
    for (const auto& [layer, curve] : layers_) {
      const auto [kept, share] = layer->shares(time);
      value = value * kept + curve.at(time) * share;
    }
    return value;
  }

  /// Baking in Maya keys every property, whether it changes or not.
  [[nodiscard]] bool stays_at_rest() const {
    const auto varies = [](const auto& entry) {
      return entry.second.varies() || entry.first->weight.varies();
    };
    return std::ranges::none_of(layers_, varies) &&
           static_cast<float>(at(0)) == static_cast<float>(rest_);
  }

  /// `curves`, and after them all that the number depends on.
  [[nodiscard]] std::vector<const Curve*> curves(std::vector<const Curve*> curves = {}) const {
    for (const auto& [layer, curve] : layers_)
      curves.insert(curves.end(), {&curve, &layer->weight});
    return curves;
  }

 private:
  double rest_;
  std::vector<std::pair<const AnimationLayer*, Curve>> layers_;
};

/// What is lost with the animation of a property of `target`. Empty where that is a setting of the
/// authoring program, such as the size that a joint is drawn at or the reach of an IK effector.
std::optional<WarningKind> kind_of_loss(const Object& target, std::string_view property) {
  if (property.starts_with("Geometric")) return WarningKind::motion;
  if (is_one_of(target.type(), {"Geometry", "Deformer"})) return WarningKind::morph;
  if (is_one_of(target.type(), {"Material", "Texture", "LayeredTexture"}))
    return WarningKind::property;
  if (target.subtype() == "Light") return WarningKind::light;
  const Object* const node = target.type() == "Model" ? &target : target.owner("Model");
  if (target.subtype() == "Camera" && node && !detail::is_viewport_camera(node->name()))
    return WarningKind::camera;
  return std::nullopt;
}

class ChannelReader {
 public:
  ChannelReader(Stack& stack, std::span<const doc::Node> nodes, const MorphUses& morphs,
                Warnings& warnings)
      : stack_(stack), nodes_(nodes), morphs_(morphs), warnings_(warnings) {}

  std::vector<doc::Channel> read() && {
    for (const auto& entry : stack_.bindings()) {
      const Object& target = *entry.first;
      std::map<std::string_view, std::vector<Binding>> by_property;
      for (const Binding& binding : entry.second) {
        if (target.type() != "Model" || !find_input(binding.property))
          by_property[binding.property].push_back(binding);
      }
      for (const auto& property : by_property) {
        warnings_.attempt(WarningKind::motion, target.place(),
                          [&] { read_property(target, property.first, property.second); });
      }
    }
    return std::move(channels_);
  }

 private:
  void read_property(const Object& target, std::string_view name,
                     std::span<const Binding> bindings) {
    if (const auto uses = morphs_.find({&target, name}); uses != morphs_.end())
      return add_morph_weights(target, uses->second, bindings);
    if (target.type() == "Model") {
      if (name == "Visibility") return add_visibility(target, bindings);
      if (add_user_property(target, name, bindings)) return;
    }
    if (repeats_morph_weight(target, name)) return;
    for (const Binding& binding : bindings) {
      if (std::ranges::none_of(stack_.read_curves(*binding.curve_node), &Curve::varies)) continue;
      const std::string cause = "the animation of " + std::string(name.substr(0, 80));
      if (const std::optional<WarningKind> kind = kind_of_loss(target, name)) {
        warnings_.lose(*kind, target.named_place(), cause + " is not evaluated");
      } else {
        warnings_.note(WarningKind::property, target.named_place(), cause + " is not carried");
      }
    }
  }

  /// Maya animates a blend shape twice: on its channel, and on its mesh for older readers.
  bool repeats_morph_weight(const Object& target, std::string_view name) {
    if (target.type() != "Geometry") return false;
    stack_.spend(morphs_.size() / 4);
    return std::ranges::any_of(morphs_, [&](const auto& entry) {
      const Object* const channel = entry.first.first;
      return stack_.bindings().contains(channel) && channel->name().ends_with(name);
    });
  }

  void add(doc::Channel channel, KeyData keys) {
    stack_.spend(keys.times.size());
    channel.interpolation = keys.interpolation;
    channel.times = std::move(keys.times);
    channel.values = std::move(keys.values);
    channels_.push_back(std::move(channel));
  }

  void add_morph_weights(const Object& channel, std::span<const MorphUse> uses,
                         std::span<const Binding> bindings) {
    const BlendChannel& blend = *uses.front().blend;
    const LayeredNumber percent(stack_, bindings, blend.percent());
    for (std::uint32_t shape = 0; shape < blend.size(); ++shape) {
      const KeyData keys = stack_.sample<double>(channel, percent.curves(), 1, [&](double time) {
        return blend.weight(shape, percent.at(time));
      });
      for (const MorphUse& use : uses)
        add({doc::ChannelKind::morph_weight, use.node, use.first_morph + shape}, keys);
    }
  }

  /// A node is shown while its curve is above 0, so a fade becomes a step.
  void add_visibility(const Object& model, std::span<const Binding> bindings) {
    const LayeredNumber visibility(stack_, bindings, model.properties.number("Visibility", 1));
    const std::vector<double> knots = stack_.knots_of(visibility.curves());
    KeyData keys{Interpolation::step};
    bool fades = false;
    for (std::size_t i = 0; i < knots.size(); ++i) {
      stack_.spend(bindings.size());
      const double value = visibility.at((knots[i] + knots[std::min(i + 1, knots.size() - 1)]) / 2);
      fades = fades || (value > 0 && value < 1);
      const float shown = value > 0 ? 1 : 0;
      const float time = stack_.seconds(knots[i]);
      if (i > 0 && shown == keys.values.back()) continue;
      keys.times.push_back(i == 0 ? time : std::max(time, just_after(keys.times.back())));
      keys.values.push_back(shown);
    }
    if (fades) {
      warnings_.warn(WarningKind::visibility, model.place(),
                     "a node that fades is shown in full until it is gone");
    }
    const bool changes_nothing =
        keys.values.size() == 1 && (keys.values[0] != 0) == nodes_[model.index].visible;
    if (changes_nothing) return;
    add({doc::ChannelKind::visibility, model.index}, std::move(keys));
    stack_.spend(model.sources.size() / 16);
    for (const Object* const child : model.sources_of("Model")) {
      if (child->properties.integer("Visibility Inheritance", 1) != 0) continue;
      warnings_.lose(WarningKind::visibility, child->place(),
                     "it is hidden whenever a clip hides its parent, though the file exempts it");
    }
  }

  /// False if the node has no such property, or if it is of a type that no channel holds.
  bool add_user_property(const Object& model, std::string_view name,
                         std::span<const Binding> bindings) {
    const doc::Channel channel{.node = model.index, .name = plain_text(*model.record, name)};
    const std::vector<doc::Property>& properties = nodes_[model.index].properties;
    stack_.spend(properties.size() / 16);
    const auto property = std::ranges::find(properties, channel.name, &doc::Property::name);
    if (property == properties.end() || std::holds_alternative<std::string>(property->value))
      return false;
    if (const auto* const rest = std::get_if<std::vector<double>>(&property->value)) {
      if (rest->size() == 3) add_vector(model, channel, *rest, bindings);
      return rest->size() == 3;
    }
    const LayeredNumber number(stack_, bindings, model.properties.number(name));
    if (!number.stays_at_rest()) {
      add(channel, stack_.sample<double>(model, number.curves(), 0,
                                         [&](double time) { return number.at(time); }));
    }
    return true;
  }

  void add_vector(const Object& model, doc::Channel channel, std::span<const double> rest,
                  std::span<const Binding> bindings) {
    const LayeredNumber x(stack_, bindings, rest[0], "d|X");
    const LayeredNumber y(stack_, bindings, rest[1], "d|Y");
    const LayeredNumber z(stack_, bindings, rest[2], "d|Z");
    if (x.stays_at_rest() && y.stays_at_rest() && z.stays_at_rest()) return;
    channel.width = 3;
    add(std::move(channel),
        stack_.sample<Vec3d>(model, z.curves(y.curves(x.curves())), 0, [&](double time) {
          return Vec3d{x.at(time), y.at(time), z.at(time)};
        }));
  }

  Stack& stack_;
  std::span<const doc::Node> nodes_;
  const MorphUses& morphs_;
  Warnings& warnings_;
  std::vector<doc::Channel> channels_;
};

}  // namespace

std::vector<doc::Channel> read_channels(Stack& stack, std::span<const doc::Node> nodes,
                                        const MorphUses& morphs, Warnings& warnings) {
  return ChannelReader(stack, nodes, morphs, warnings).read();
}

}  // namespace rigor::fbx
