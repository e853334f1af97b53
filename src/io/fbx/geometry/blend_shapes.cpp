#include "fbx/geometry/blend_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace rigor::fbx {
namespace {

/// Blender gives the weight as a record, and the others as a property.
double read_percent(const Object& channel) {
  const Record& record = channel.record->child("DeformPercent");
  if (record && !channel.properties.find_own("DeformPercent")) return record.number();
  return channel.properties.number("DeformPercent");
}

/// Maya calls a channel `blendShape1.smile`, after its deformer.
std::string name_of_channel(const Object& deformer, const Object& channel, const Object& shape) {
  const std::string name = channel.name();
  const std::string prefix = deformer.name() + '.';
  if (name.empty()) return shape.name();
  return name.starts_with(prefix) && name != prefix ? name.substr(prefix.size()) : name;
}

class ShapeReader {
 public:
  ShapeReader(std::size_t points, const Mat3d& placement, Budget& budget, Warnings& warnings)
      : points_(points), placement_(placement), budget_(budget), warnings_(warnings) {}

  BlendShapes read(const Object& geometry) && {
    std::set<const Object*> seen;
    for (const Object* const deformer : geometry.sources_of("Deformer", "BlendShape")) {
      budget_.spend(deformer->sources.size(), *deformer);
      for (const Object* const channel : deformer->sources_of("Deformer", "BlendShapeChannel")) {
        if (!seen.insert(channel).second) continue;
        warnings_.attempt(WarningKind::morph, channel->place(),
                          [&] { add_channel(*deformer, *channel); });
      }
    }
    // Up to version 7100 a mesh holds its shapes, and has a property named after each.
    for (const Record& shape : geometry.record->children) {
      if (shape.name != "Shape") continue;
      warnings_.attempt(WarningKind::morph, geometry.place(), [&] {
        add_morphs({&geometry, shape.text()}, plain_text(shape, shape.text()),
                   geometry.properties.number(shape.text()),
                   {{100, read_shape(geometry, shape, {})}});
      });
    }
    return std::move(result_);
  }

 private:
  void add_channel(const Object& deformer, const Object& channel) {
    const std::vector<const Object*> shapes = channel.sources_of("Geometry", "Shape");
    std::vector<double> percents = channel.record->child("FullWeights").array<double>();
    budget_.spend(16 + channel.sources.size() + channel.record->children.size() + percents.size(),
                  channel);
    if (shapes.empty()) return;
    if (!std::ranges::all_of(percents, [](double percent) { return std::abs(percent) < 1e9; }))
      channel.record->refuse("a full weight is out of range");

    // Blender uses the same list for something else: how much each point follows the shape.
    std::vector<double> point_percents;
    if (shapes.size() == 1 && percents.size() > 1) point_percents = std::exchange(percents, {});
    percents.resize(shapes.size(), 100);

    std::map<double, doc::MorphTarget> by_percent;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (std::abs(percents[i]) > 1e-6 && !by_percent.contains(percents[i])) {
        by_percent[percents[i]] = read_shape(*shapes[i], *shapes[i]->record, point_percents);
      } else {
        warnings_.lose(WarningKind::morph, channel.place(),
                       "an in-between shape at 0%, or where another is, is left out");
      }
    }
    if (by_percent.empty()) return;
    add_morphs({&channel, "DeformPercent"}, name_of_channel(deformer, channel, *shapes.back()),
               read_percent(channel), std::move(by_percent));
  }

  /// The shape at full weight has the channel's name, and an in-between one adds its percent.
  void add_morphs(const WeightProperty& property, const std::string& name, double percent,
                  std::map<double, doc::MorphTarget> by_percent) {
    std::vector<double> percents;
    percents.reserve(by_percent.size());
    for (const auto& entry : by_percent) percents.push_back(entry.first);
    const auto blend = std::make_shared<const BlendChannel>(percent, percents);
    std::vector<doc::Morph> morphs;
    for (std::size_t i = 0; i < percents.size(); ++i) {
      const bool is_last = i + 1 == percents.size();
      morphs.push_back({is_last ? name : name + '@' + std::to_string(std::llround(percents[i])),
                        static_cast<float>(blend->weight(i, percent))});
      if (!std::isfinite(morphs.back().weight))
        property.first->record->refuse("a blend shape's weight is too large");
    }
    result_.channels.emplace_back(
        property,
        MorphUse{.blend = blend, .first_morph = static_cast<std::uint32_t>(result_.morphs.size())});
    result_.morphs.insert(result_.morphs.end(), morphs.begin(), morphs.end());
    for (auto& entry : by_percent) result_.targets.push_back(std::move(entry.second));
  }

  doc::MorphTarget read_shape(const Object& owner, const Record& record,
                              std::span<const double> point_percents) {
    const auto indices = record.child("Indexes").array<std::int32_t>();
    const auto positions = record.child("Vertices").array<double>();
    const auto normals = record.child("Normals").array<double>();
    budget_.spend(16 + record.children.size() + indices.size() + normals.size() / 3, owner);
    if (positions.size() != 3 * indices.size())
      record.refuse("the counts of indices and offsets differ");
    const bool has_normals = normals.size() == positions.size() &&
                             std::ranges::any_of(normals, [](double x) { return x != 0; });

    std::vector<std::size_t> order(indices.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return indices[i]; });
    doc::MorphTarget target;
    for (const std::size_t i : order) {
      const auto point = static_cast<std::uint32_t>(indices[i]);
      if (point >= points_) {
        warnings_.warn(WarningKind::morph, owner.place(),
                       "a blend shape's offsets that name no vertex are left out");
        continue;
      }
      const double share = point_percents.size() == indices.size() ? point_percents[i] / 100 : 1;
      const bool repeats = !target.vertices.empty() && target.vertices.back() == point;
      if (!repeats) target.vertices.push_back(point);
      const auto add = [&](std::vector<Vec3f>& offsets, const Vec3d& offset) {
        if (!repeats) offsets.emplace_back();
        offsets.back() = offsets.back() + cast<float>(offset * share);
        if (!is_finite(offsets.back())) record.refuse("an offset is not finite");
      };
      const auto element = [&](const std::vector<double>& xyz) {
        return Vec3d{xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]};
      };
      add(target.positions, transform_vector(element(positions), placement_));
      // Offsets to normals hold only in the space that the normals were written in.
      if (has_normals && placement_ == Mat3d{}) add(target.normals, element(normals));
    }
    return target;
  }

  std::size_t points_;
  Mat3d placement_;
  Budget& budget_;
  Warnings& warnings_;
  BlendShapes result_;
};

}  // namespace

BlendChannel::BlendChannel(double percent, std::vector<double> full_percents)
    : percent_(percent), stops_(std::move(full_percents)) {
  stops_.insert(std::ranges::lower_bound(stops_, 0.0), 0.0);
}

double BlendChannel::weight(std::size_t shape, double percent) const {
  const std::size_t stop = stops_[shape] < 0 ? shape : shape + 1;
  const auto upper = static_cast<std::size_t>(
      std::upper_bound(stops_.begin() + 1, stops_.end() - 1, percent) - stops_.begin());
  const double share = (percent - stops_[upper - 1]) / (stops_[upper] - stops_[upper - 1]);
  if (stop == upper) return share;
  return stop == upper - 1 ? 1 - share : 0;
}

BlendShapes read_blend_shapes(const Object& geometry, std::size_t points, const Mat3d& placement,
                              Budget& budget, Warnings& warnings) {
  return ShapeReader(points, placement, budget, warnings).read(geometry);
}

}  // namespace rigor::fbx
