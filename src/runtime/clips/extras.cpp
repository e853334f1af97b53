/// Adds a name, root motion, channels and events to a clip, and takes them out again.
#include <algorithm>

#include "clips/clip_data.hpp"

namespace rigor {
namespace {

using detail::Curve;

/// The tables of a clip's extras, while they are being built.
class ExtrasDraft {
 public:
  ExtrasDraft(float start, float end, bool has_span)
      : start_(start), end_(end), has_span_(has_span) {}

  std::optional<std::string> add_curve(std::uint32_t target, Interpolation interpolation,
                                       std::span<const float> times,
                                       std::span<const float> values) {
    const Curve curve{target, static_cast<std::uint32_t>(interpolation),
                      static_cast<std::uint32_t>(times.size()),
                      static_cast<std::uint32_t>(floats_.size())};
    const std::size_t width = curve.floats_per_key() / values_per_key(interpolation);
    if (auto fault = detail::keys_fault(interpolation, times, values, width)) return fault;
    const auto place = std::ranges::lower_bound(curves_, target, {}, &Curve::target);
    if (place != curves_.end() && place->target == target)
      return "an earlier track drives the same";
    curves_.insert(place, curve);
    floats_.insert(floats_.end(), times.begin(), times.end());
    floats_.insert(floats_.end(), values.begin(), values.end());
    span(times.front());
    span(times.back());
    return std::nullopt;
  }

  void add_event(const Event& event) {
    events_.push_back({event.time, detail::append_text(text_, event.name)});
    span(event.time);
  }

  Result<Clip> finish(const detail::ClipData& poses, std::string_view name,
                      std::uint32_t root_joint) {
    std::ranges::stable_sort(events_, {}, &detail::EventRecord::time);
    detail::ClipHeader header = poses.header;
    header.start = start_;
    header.end = end_;
    detail::ExtrasHeader extras{.name = detail::append_text(text_, name), .root_joint = root_joint};
    detail::TableWriter writer;
    writer.append(std::span(poses.words, poses.pose_words()));
    header.extras = writer.append<detail::ExtrasHeader>({&extras, 1});
    extras.curves = writer.append<Curve>(curves_);
    extras.curve_floats = writer.append<float>(floats_);
    extras.events = writer.append<detail::EventRecord>(events_);
    extras.text = writer.append<char>(text_);
    writer.overwrite(header.extras, {&extras, 1});
    return detail::finish_clip(poses.skeleton, header, writer, poses.links);
  }

 private:
  void span(float time) {
    start_ = has_span_ ? std::min(start_, time) : time;
    end_ = has_span_ ? std::max(end_, time) : time;
    has_span_ = true;
  }

  std::vector<Curve> curves_;
  std::vector<float> floats_;
  std::vector<detail::EventRecord> events_;
  std::string text_;
  float start_;
  float end_;
  bool has_span_;
};

/// The poses of `clip`, with `extras` and no others.
Result<Clip> with_only(const detail::ClipData& clip, const ClipExtras& extras) {
  const float start = clip.header.start;
  const float end = clip.header.end;
  // A clip without keys has no times of its own, though it says 0.
  ExtrasDraft draft(start, end, clip.pose_words() > 0 || start != 0 || end != 0);
  for (const Track& track : extras.root_motion) {
    if (track.part > Part::translation) return error_at("root motion", "only moves and turns");
    if (track.joint >= clip.skeleton.size())
      return error_at("root motion", "its joint is not one of the skeleton's");
    const std::uint32_t target =
        track.part == Part::rotation ? Curve::root_rotation : Curve::root_translation;
    if (const auto fault = draft.add_curve(target, track.interpolation, track.times, track.values))
      return error_at("root motion", *fault);
  }
  for (const ChannelTrack& track : extras.channels) {
    const auto fault =
        track.channel >= Curve::root_translation
            ? "its number is too large"
            : draft.add_curve(track.channel, track.interpolation, track.times, track.values);
    if (fault) return error_at("channel " + std::to_string(track.channel), *fault);
  }
  for (const Event& event : extras.events) {
    if (!detail::is_finite(event.time))
      return error_at("event '" + std::string(event.name) + "'", "its time is not finite");
    draft.add_event(event);
  }
  return draft.finish(clip, extras.name,
                      extras.root_motion.empty() ? 0 : extras.root_motion[0].joint);
}

}  // namespace

Result<Clip> Clip::with(const ClipExtras& extras) const {
  const detail::UnpackedExtras own = detail::extras_of(*this);
  ClipExtras merged = extras;
  if (merged.name.empty()) merged.name = name();
  if (merged.root_motion.empty()) merged.root_motion = own.root_motion;
  if (merged.channels.empty()) merged.channels = own.channels;
  if (merged.events.empty()) merged.events = own.events;
  return with_only(*data_, merged);
}

Clip Clip::without_extras() const { return *with_only(*data_, {}); }

std::string_view Clip::name() const { return data_->text(data_->extras().name); }

detail::UnpackedExtras detail::extras_of(const Clip& clip) {
  const ClipData& data = Access::data(clip);
  UnpackedExtras extras;
  for (const Curve& curve : data[data.extras().curves]) {
    const auto [interpolation, times, values] = keys_of(data, curve);
    ChannelTrack keys{
        curve.target, interpolation, {times.begin(), times.end()}, {values.begin(), values.end()}};
    if (curve.target < Curve::root_translation) {
      extras.channels.push_back(std::move(keys));
    } else {
      extras.root_motion.push_back(
          {data.extras().root_joint,
           curve.target == Curve::root_rotation ? Part::rotation : Part::translation, interpolation,
           std::move(keys.times), std::move(keys.values)});
    }
  }
  for (const EventRecord& event : data[data.extras().events])
    extras.events.push_back({event.time, data.text(event.name)});
  return extras;
}

Result<Clip> detail::with_extras_of(const Clip& other, const Clip& poses,
                                    std::optional<std::uint32_t> root_joint) {
  if (Access::data(other).header.extras.count == 0) return poses;
  UnpackedExtras extras = extras_of(other);
  for (Track& track : extras.root_motion) track.joint = root_joint.value_or(track.joint);
  const ClipData& data = Access::data(poses);
  const ClipLinks links{data.links.binding, Access::data(other).links.channels};
  return with_only({data.header, data.words, data.hierarchy, data.skeleton, {}, links},
                   {other.name(), extras.root_motion, extras.channels, extras.events});
}

}  // namespace rigor
