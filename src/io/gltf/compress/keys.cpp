/// Rounds the values of keys. Their times keep every digit.
#include <cmath>
#include <set>

#include "gltf/compress/streams.hpp"
#include "gltf/read/accessors.hpp"
#include "gltf/targets.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/tracks.hpp"

namespace rigor::gltf {
namespace {

/// About how many bytes of JSON an accessor of times takes.
constexpr std::size_t bytes_of_an_accessor = 105;

/// About what a column adds to its view.
std::size_t packed_size(const Column& column) {
  constexpr std::size_t header_and_tail = 33;
  constexpr std::size_t group = 16;  // The codec pads the last group of elements.
  const std::size_t padded = (column.count() + group - 1) / group * group;
  return (encode_meshopt(column).size() - header_and_tail) / (padded / group) * column.count() /
         group;
}

/// `error` is as in `Precision::nodes`.
Column track_column(const Track& track, double error) {
  const std::size_t width = components(track.part);
  if (track.part == Part::translation) return float_column(track.values, width, error);
  if (track.part == Part::rotation) {
    // A spline's tangents are no rotations, and the signs of its keys matter.
    return track.interpolation == Interpolation::cubic
               ? float_column(track.values, width, error / 4)
               : rotation_column(track.values, error);
  }
  float smallest = 1;
  for (const float scale : track.values) {
    if (scale != 0) smallest = std::min(smallest, std::abs(scale));
  }
  return float_column(track.values, width, error * smallest);
}

/// The keys of one channel.
struct PackedKeys {
  Json sampler;
  std::string kind{};
  Column times{};
  Column values{};
  std::optional<Track> line{};  ///< If they are straight lines, to which keys can be added.
  double error = 0;
};

class AnimationCompressor {
 public:
  /// Reads all of the animation, and changes nothing. Throws a `Refusal` if it is damaged.
  AnimationCompressor(Accessors& accessors, const Field& root, const Field& animation,
                      const doc::Precision& precision) {
    for (const Field& channel : animation["channels"].elements()) {
      const Field sampler = channel["sampler"].element_of(animation["samplers"]);
      const std::vector<float> times = accessors.read(sampler["input"], 1);
      const std::size_t width = accessors.width(sampler["output"]);
      const std::vector<float> values = accessors.read(sampler["output"], width);
      const std::optional<Target> target = channel_target(channel, root["nodes"]);
      PackedKeys& keys =
          channels_.emplace_back(PackedKeys{sampler, "other", float_column(times, 1)});
      const Field named = sampler["interpolation"];
      const auto interpolation = named
                                     ? static_cast<Interpolation>(named.one_of(interpolation_names))
                                     : Interpolation::linear;
      if (interpolation == Interpolation::linear) keys.sampler["interpolation"].erase();

      if (const std::optional<Part> part = target ? target->part() : std::nullopt) {
        Track track{target->node, *part, interpolation, times, values};
        if (track.joint < precision.nodes.size())
          keys.error = precision.nodes[track.joint][static_cast<std::size_t>(*part)];
        keys.kind = target->property;
        keys.values = track_column(track, keys.error);
        if (interpolation == Interpolation::linear && times.size() > 2 &&
            std::ranges::adjacent_find(times) == times.end())
          keys.line = std::move(track);
      } else if (target && target->property == weights_property) {
        keys.kind = target->property;
        keys.values = float_column(values, width, precision.morph_weight);
      } else if (accessors.find(sampler["output"])["componentType"].count() == single_float) {
        keys.values = float_column(values, width);
      }
    }
  }

  /// Times of its own cost a track an accessor and about three bytes a key, while a key on a line
  /// that is already there costs little. So a track takes the times of all, if that is smaller.
  void share_times() {
    std::set<float> merged;
    std::map<std::string, std::size_t> users;
    for (const PackedKeys& keys : channels_) {
      if (!keys.line) continue;
      merged.insert(keys.line->times.begin(), keys.line->times.end());
      ++users[keys.times.bytes];
    }
    if (users.size() < 2) return;
    const std::vector<float> all(merged.begin(), merged.end());
    const Column shared = float_column(all, 1);
    std::vector<std::pair<PackedKeys*, Column>> changes;
    std::size_t saved = 0;
    for (PackedKeys& keys : channels_) {
      if (!keys.line || all.size() > 8 * keys.times.count() + bytes_of_an_accessor) continue;
      const std::size_t own =
          packed_size(keys.values) +
          (bytes_of_an_accessor + packed_size(keys.times)) / users[keys.times.bytes];
      Column values = track_column(with_keys_at(*keys.line, all), keys.error);
      const std::size_t dense = packed_size(values);
      if (dense >= own) continue;
      saved += own - dense;
      changes.emplace_back(&keys, std::move(values));
    }
    if (saved <= bytes_of_an_accessor + packed_size(shared)) return;
    for (auto& [keys, values] : changes) {
      keys->times = shared;
      keys->values = std::move(values);
    }
  }

  /// Channels with the same keys share a sampler.
  void write(const Slot& animation, Streams& streams) {
    if (channels_.empty()) return;
    animation["samplers"].set(Json::array());
    std::map<std::string, std::size_t> samplers;
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      PackedKeys& keys = channels_[i];
      keys.sampler["input"].set(streams.add("times", keys.times, Use::times));
      if (keys.values.count() > 0)
        keys.sampler["output"].set(streams.add(keys.kind, keys.values, Use::data));
      const auto [known, is_new] = samplers.try_emplace(keys.sampler.dump(), samplers.size());
      if (is_new) animation["samplers"].append(std::move(keys.sampler));
      animation["channels"].at(i)["sampler"].set(known->second);
    }
  }

 private:
  std::vector<PackedKeys> channels_;
};

}  // namespace

void compress_keys(Writing& writing, Streams& streams) {
  Json& json = writing.file.json;
  Accessors accessors(writing.file);
  for (std::size_t i = 0; i < json.root()["animations"].size(); ++i) {
    const Slot animation = json["animations"].at(i);
    auto read = detail::catch_refusal({}, [&] {
      return AnimationCompressor(accessors, json.root(), animation.field(),
                                 *writing.options.compress);
    });
    if (!read) continue;  // It stays as it is, and the reader has warned of it.
    read->share_times();
    read->write(animation, streams);
  }
}

}  // namespace rigor::gltf
