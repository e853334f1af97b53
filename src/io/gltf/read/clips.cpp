#include <set>
#include <utility>

#include "gltf/read/reading.hpp"
#include "gltf/targets.hpp"
#include "gltf/vocabulary.hpp"
#include "limits.hpp"
#include "rigor/tracks/transform.hpp"

namespace rigor::gltf {
namespace {

/// Rounding to 8 or 16 bits is no fault of the author's, so it should not show as one.
void normalize_quantized(std::vector<float>& rotations) {
  map_keys<Quatd>(Interpolation::linear, rotations, [](const Quatd& q) {
    return dot(q, q) > 0 ? normalize(q) : q;  // The clip refuses a zero.
  });
}

/// Makes a step of each repeated time, by moving the earlier key to just before the later. Keys
/// that would then come before a start at zero are never seen, and go.
void separate_repeated_times(doc::Channel& keys) {
  std::vector<float>& times = keys.times;
  const auto stride = std::ssize(keys.values) / std::ssize(times);
  const auto unseen = times[0] == 0 ? std::ranges::count(times, 0.0F) - 1 : 0;
  times.erase(times.begin(), times.begin() + unseen);
  keys.values.erase(keys.values.begin(), keys.values.begin() + unseen * stride);
  for (std::size_t i = times.size() - 1; i-- > 0;) {
    if (times[i] >= times[i + 1]) times[i] = just_before(times[i + 1]);
  }
}

class ClipReader {
 public:
  ClipReader(Reading& reading, const Field& animation)
      : reading_(reading), animation_(animation), nodes_(reading.root["nodes"]) {}

  doc::Clip read() && {
    clip_.name = animation_["name"].text_or("");
    const Field channels = animation_["channels"];
    for (std::uint32_t i = 0; i < channels.size(); ++i) read_channel(channels.at(i), i);
    if (!repeats_at_.empty()) {
      reading_.warn(WarningKind::time, repeats_at_,
                    "a key time is repeated, which glTF forbids; it is read as a step");
    }
    reading_.attempt(WarningKind::motion, [&] {
      for (const Field& event : animation_["extras"].find(events_key).elements()) {
        clip_.events.push_back({event["time"].float_or(0), event["name"].text()});
      }
    });
    for (const Field& record : animation_.find("extras").find(channels_key).elements())
      reading_.attempt(WarningKind::property, [&] { read_property_channel(record); });
    return std::move(clip_);
  }

 private:
  /// One that rigor wrote into the extras, for an engine that refuses pointer channels.
  void read_property_channel(const Field& record) {
    doc::Channel keys{.node = record["node"].index_into(nodes_),
                      .name = record["name"].text(),
                      .interpolation = static_cast<Interpolation>(
                          record["interpolation"].one_of(interpolation_names)),
                      .times = std::vector<float>(record["times"].size()),
                      .values = std::vector<float>(record["values"].size())};
    record["times"].read_numbers(keys.times);
    record["values"].read_numbers(keys.values);
    const std::size_t rows = keys.times.size() * values_per_key(keys.interpolation);
    if (rows == 0 || keys.values.empty() || keys.values.size() % rows != 0 ||
        std::ranges::adjacent_find(keys.times, std::greater_equal<>()) != keys.times.end())
      record.refuse("needs times that increase, and as many values for each");
    if (!driven_.insert({*keys.node, extra_property(keys.name)}).second)
      record.refuse("another channel drives that property");
    keys.width = static_cast<std::uint32_t>(keys.values.size() / rows);
    clip_.channels.push_back(std::move(keys));
  }

  void read_channel(const Field& channel, std::uint32_t index) {
    const Field sampler = channel["sampler"].element_of(animation_["samplers"]);
    doc::Channel keys{.times = read_times(sampler["input"])};
    clip_.start = index == 0 ? keys.times.front() : std::min(clip_.start, keys.times.front());
    clip_.end = index == 0 ? keys.times.back() : std::max(clip_.end, keys.times.back());

    const std::optional<Target> target = channel_target(channel, nodes_);
    const bool is_first = target && driven_.insert(*target).second;
    if (target && target->part()) {
      if (!is_first) {
        channel.refuse("an earlier channel already drives the " + target->property + " of " +
                       describe(nodes_.at(target->node)));
      }
      return read_track(channel, sampler, *target, std::move(keys));
    }
    reading_.attempt(WarningKind::motion, [&] {
      read_values(reading_.optional, sampler, reading_.optional.width(sampler["output"]), true,
                  keys);
      if (target) keys.node = target->node;
      if (is_first && add_as_modelled(*target, keys)) return;
      keys.kind = doc::ChannelKind::other;
      keys.index = index;
      keys.name = pointer_of(channel).text_or(channel["target"]["path"].text());
      clip_.channels.push_back(std::move(keys));
    });
  }

  std::vector<float> read_times(const Field& input) {
    std::vector<float> times = reading_.required.read(input, 1);
    const auto late = std::ranges::adjacent_find(times, std::greater<>());
    if (late != times.end()) {
      input.refuse("key times must increase, but in " + reading_.required.find(input).place() +
                   " key " + std::to_string(late - times.begin() + 1) + " is at " +
                   std::to_string(late[1]) + " s, after one at " + std::to_string(late[0]) + " s");
    }
    return times;
  }

  /// With `may_be_wider`, a value can be several of the accessor's elements, as morph weights are.
  void read_values(Accessors& accessors, const Field& sampler, std::size_t width, bool may_be_wider,
                   doc::Channel& keys) {
    const Field name = sampler["interpolation"];
    if (name.is_count() && name.count() == 0) {
      // Babylon.js's exporter for Maya writes its own code for no special interpolation.
      if (!std::exchange(has_coded_interpolation_, true))
        reading_.warn(WarningKind::motion, name.place(), "is 0, which is read as LINEAR");
    } else if (name) {
      keys.interpolation = static_cast<Interpolation>(name.one_of(interpolation_names));
    }
    keys.values = accessors.read(sampler["output"], width);
    const std::size_t wanted = keys.times.size() * values_per_key(keys.interpolation);
    const std::size_t found = keys.values.size() / width;
    if (may_be_wider ? found % wanted != 0 : found != wanted) {
      sampler.refuse("its " + std::to_string(keys.times.size()) + " keys need " +
                     std::to_string(wanted) + " values, and its output has " +
                     std::to_string(found));
    }
    keys.width = static_cast<std::uint32_t>(keys.values.size() / wanted);
    if (std::ranges::adjacent_find(keys.times) == keys.times.end()) return;
    separate_repeated_times(keys);
    if (repeats_at_.empty()) repeats_at_ = sampler["input"].place();
  }

  void read_track(const Field& channel, const Field& sampler, const Target& target,
                  doc::Channel keys) {
    const Part part = *target.part();
    if (part != Part::translation && reading_.document.nodes[target.node].shear != Mat3f{}) {
      channel.refuse(describe(nodes_.at(target.node)) + " is a sheared matrix, which has no " +
                     target.property + " to animate");
    }
    read_values(reading_.required, sampler, components(part), false, keys);
    if (part == Part::rotation && keys.interpolation != Interpolation::cubic &&
        reading_.required.find(sampler["output"])["normalized"].is_true()) {
      normalize_quantized(keys.values);
    }
    clip_.tracks.push_back(
        {target.node, part, keys.interpolation, std::move(keys.times), std::move(keys.values)});
  }

  /// Adds the keys as morph weights, visibility or a property, if they are one of those.
  bool add_as_modelled(const Target& target, doc::Channel& keys) {
    if (target.property == weights_property) {
      const doc::Index mesh = reading_.document.nodes[target.node].mesh;
      if (!mesh || reading_.document.meshes[*mesh].morphs.size() != keys.width) return false;
      add_morph_weights(keys);
      return true;
    }
    if (target.property == visible_property && keys.width == 1) {
      keys.kind = doc::ChannelKind::visibility;
    } else if (const std::optional<std::string> name = target.extra()) {
      keys.kind = doc::ChannelKind::property;
      keys.name = *name;
    } else {
      return false;
    }
    clip_.channels.push_back(std::move(keys));
    return true;
  }

  /// glTF has one channel for all the morph targets of a node, and a document has one for each.
  void add_morph_weights(const doc::Channel& keys) {
    reading_.optional.spend(animation_, keys.width * sizeof(doc::Channel));
    for (std::uint32_t morph = 0; morph < keys.width; ++morph) {
      doc::Channel weight{
          doc::ChannelKind::morph_weight, keys.node, morph, {}, keys.interpolation, keys.times};
      for (std::size_t i = morph; i < keys.values.size(); i += keys.width) {
        weight.values.push_back(keys.values[i]);
      }
      clip_.channels.push_back(std::move(weight));
    }
  }

  Reading& reading_;
  const Field& animation_;
  Field nodes_;
  doc::Clip clip_;
  std::set<Target> driven_;
  bool has_coded_interpolation_ = false;
  std::string repeats_at_;  ///< The first sampler that repeats a time.
};

}  // namespace

void read_clips(Reading& reading) {
  const Field animations = reading.root["animations"];
  if (std::uint64_t{animations.size()} * reading.document.nodes.size() >
      detail::max_nodes_times_clips) {
    animations.refuse("nodes times clips passes the limit of 33,554,432", ErrorKind::limit);
  }
  for (std::size_t i = 0; i < animations.size(); ++i) {
    reading.document.clips.push_back(ClipReader(reading, animations.at(i)).read());
    reading.document.clips.back().provenance = reading.provenance(i);
  }
}

}  // namespace rigor::gltf
