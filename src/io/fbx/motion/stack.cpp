#include "fbx/motion/stack.hpp"

#include <cmath>

namespace rigor::fbx {
namespace {

/// Up to here a double holds half a tick.
constexpr double max_seconds = 24 * 60 * 60;

/// From here on, neighbouring floats are more than 10 microseconds apart.
constexpr double late_seconds = 128;

}  // namespace

Stack::Stack(const Object& stack, const CurveFormat& format, Budget& budget, Warnings& warnings)
    : stack_(stack), format_(format), budget_(budget), warnings_(warnings) {
  read_layers();
  span_ = read_span();
  if (std::abs(span_.start) >= late_seconds * format_.ticks_per_second) origin_ = span_.start;
}

void Stack::refuse(const Object& target, const std::string& cause) const {
  throw detail::Refusal(error_at(stack_.place() + ", " + target.place(), cause));
}

void Stack::read_layers() {
  const std::vector<const Object*> layers = stack_.sources_of("AnimationLayer");
  const auto is_solo = [](const Object* layer) { return layer->properties.integer("Solo") != 0; };
  const bool any_solo = std::ranges::any_of(layers, is_solo);
  for (const Object* const layer : layers) {
    const bool is_first = layer == layers.front();
    if (layer->properties.integer("Mute") != 0 || (any_solo && !is_first && !is_solo(layer))) {
      warnings_.note(WarningKind::motion, layer->place(), "a muted layer is left out");
      continue;
    }
    layers_.emplace_back(*layer, is_first);
    spend(layer->sources.size());
    for (const Link& link : layer->sources) {
      if (link.object->type() != "AnimationCurveNode") continue;
      if (link.property.empty()) bind(*link.object);
      if (link.property == "Weight") {
        layers_.back().weight = read_curve(*link.object, "d|Weight", layers_.back().weight.at(0));
      }
    }
  }
}

/// Notes what a curve node of the latest layer drives.
void Stack::bind(const Object& curve_node) {
  spend(16 * curve_node.destinations.size());
  for (const Link& target : curve_node.destinations) {
    if (target.property.empty() || target.object->type() == "AnimationLayer") continue;
    bindings_[target.object].push_back({&layers_.back(), target.property, &curve_node});
  }
}

Curve Stack::read_curve(const Object& curve_node, std::string_view component, double fallback) {
  const double value = curve_node.properties.number(component, fallback);
  spend(curve_node.sources.size());
  for (const Link& link : curve_node.sources) {
    if (link.property != component || link.object->type() != "AnimationCurve") continue;
    Curve curve(*link.object, value, format_, warnings_);
    spend(curve.key_count() + link.object->record->children.size());
    return curve;
  }
  return Curve(value);
}

std::vector<Curve> Stack::read_curves(const Object& curve_node) {
  std::vector<Curve> curves;
  curves.reserve(curve_node.sources.size());
  for (const Link& link : curve_node.sources)
    curves.push_back(read_curve(curve_node, link.property, 0));
  return curves;
}

/// From the first key to the last, for a stack that does not say when it plays.
TimeSpan Stack::span_of_keys() {
  std::optional<TimeSpan> all;
  const auto include = [&](const Binding& binding) {
    for (const Curve& curve : read_curves(*binding.curve_node)) {
      if (curve.key_count() < 2) continue;
      const TimeSpan keyed = curve.keyed_span();
      all = all ? TimeSpan{std::min(all->start, keyed.start), std::max(all->stop, keyed.stop)}
                : keyed;
    }
  };
  for (const auto& [target, bindings] : bindings_) {
    for (const Binding& binding : bindings) {
      try {
        include(binding);
      } catch (const detail::Refusal& refusal) {
        // A damaged curve is reported when its property is read.
        if (refusal.error.kind == ErrorKind::limit) throw;
      }
    }
  }
  return all.value_or(TimeSpan{});
}

TimeSpan Stack::read_span() {
  TimeSpan span{stack_.properties.number("LocalStart"), stack_.properties.number("LocalStop")};
  // Templates give 0 for both.
  if (span.stop < span.start || (span.start == 0 && span.stop == 0)) span = span_of_keys();
  if (std::max(-span.start, span.stop) > max_seconds * format_.ticks_per_second) {
    const auto whole_seconds = [&](double ticks) {
      return std::to_string(std::llround(ticks / format_.ticks_per_second));
    };
    throw detail::Refusal(error_at(stack_.place(),
                                   "the clip runs from " + whole_seconds(span.start) + " to " +
                                       whole_seconds(span.stop) +
                                       " seconds, past the limit of 24 hours from time 0",
                                   ErrorKind::limit));
  }
  return span;
}

std::vector<double> Stack::frames(double fps, std::size_t cost) {
  if (fps == 0) return {};
  const double ticks = format_.ticks_per_second / fps;
  const std::int64_t first = std::llround(span_.start / ticks);
  const std::int64_t last = std::llround(span_.stop / ticks);
  budget_.spend(static_cast<double>(last - first + 1) * static_cast<double>(cost), stack_);
  std::vector<double> times;
  for (std::int64_t frame = first; frame <= last; ++frame)
    times.push_back(static_cast<double>(frame) * ticks);
  return times;
}

std::vector<double> Stack::knots_of(std::span<const Curve* const> curves) {
  // Each knot will be evaluated four times or more, so too many are refused before they are made.
  for (const Curve* const curve : curves) budget_.spend(4 * curve->max_knots(span_), stack_);
  std::vector<double> knots{span_.start};
  for (const Curve* const curve : curves) curve->append_knots(span_, knots);
  knots.push_back(span_.stop);
  // A merge sort, which suits runs that are in order.
  std::stable_sort(knots.begin(), knots.end());
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

}  // namespace rigor::fbx
