/// The verdict on a bake or an export, and what to do about it.
#include <fmt/format.h>

#include <algorithm>

#include "converted_json.hpp"
#include "rigor/edit/detail/unkeyed_parts.hpp"
#include "rigor/report/detail/retargeting.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::detail {
namespace {

bool has_limit(const Converted& output, ExportLimit limit) {
  return std::ranges::count(output.limits, limit) > 0;
}

/// The most weights that a vertex of the source has.
std::size_t most_weights(const Converted& output) {
  std::size_t most = output.weights.most_before;
  for (const Mesh& mesh : output.source->meshes) {
    if (mesh.skin && output.weights.most_before == 0)
      most = std::max(most, 4 * mesh.influences->size());
  }
  return most;
}

bool reads_all_weights(const Converted& output, const EngineResult& result) {
  const std::uint32_t limit = profile_of(result.engine).weights.per_vertex;
  return limit == 0 || limit >= most_weights(output);
}

/// Whether a file that was made without the other engines would be right in this one.
bool can_be_right(const Converted& output, const EngineResult& result) {
  const auto names_it = [&](const Note& note) {
    return std::ranges::count(note.engines, result.engine) > 0;
  };
  const auto is_avoided = [&](ExportLimit limit) {
    switch (limit) {
      case ExportLimit::weights: return reads_all_weights(output, result);
      case ExportLimit::shear: return can_shear(result);
      case ExportLimit::resampling: return !result.import_fps;
      case ExportLimit::joints:
      case ExportLimit::engine: return std::ranges::none_of(output.obstacles, names_it);
      default: return false;
    }
  };
  return std::ranges::all_of(output.limits, is_avoided);
}

/// Whether Blender is judged, and a clip takes a morph weight past the range that it imports.
bool passes_blenders_sliders(const Converted& output) {
  if (std::ranges::count(output.engines, Engine::blender, &EngineResult::engine) == 0) return false;
  for (const doc::Clip& clip : output.result->clip_info) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind != doc::ChannelKind::morph_weight) continue;
      const Keys<double> keys(channel.interpolation, channel.times, channel.values);
      for (std::size_t key = 0; key < keys.size(); ++key) {
        if (std::abs(keys.value(key) - 0.5) > 0.51) return true;
      }
    }
  }
  return false;
}

/// The flags that give a right file, and those that accept this one.
Lines ways_out(const Wording& wording, const Converted& output) {
  Lines lines;
  const std::vector<Engine> right = engines_among(
      output.engines, [&](const EngineResult& one) { return can_be_right(output, one); });
  if (!right.empty() && right.size() < output.engines.size())
    lines.push_back(fmt::format("Pass --for {} for a file that is right in {}.", flag_value(right),
                                right.size() == 1 ? "that engine" : "those engines"));
  // The margin is for the keys, which a wider tolerance makes coarser.
  const double enough = 1.2 * output.needed_tolerance;
  if (enough > output.tolerance && enough < 1 && output.obstacles.empty())
    lines.push_back(fmt::format("If an error of {} will do, --tolerance {:.2g} accepts it.",
                                wording.length(output.needed_tolerance * output.size), enough));
  return lines;
}

}  // namespace

std::vector<std::size_t> clips_that_depend_on_order(const Converted& output) {
  const auto keeps_pose = [](const EngineResult& one) {
    return profile_of(one.engine).keeps_last_pose;
  };
  if (std::ranges::none_of(output.engines, keeps_pose)) return {};
  UnkeyedClips found = find_unkeyed_clips(*output.result->storage);
  found.partial.insert(found.partial.end(), found.whole.begin(), found.whole.end());
  return found.partial;
}

Lines Wording::import_advice(std::span<const EngineResult> engines, double tolerance) const {
  Lines lines;
  for (const EngineResult& result : engines) {
    const std::vector<Engine> alike = engines_among(engines, [&](const EngineResult& other) {
      return other.import_fps == result.import_fps &&
             other.at_frames.has_value() == result.at_frames.has_value();
    });
    if (!result.import_fps || alike[0] != result.engine) continue;
    if (*result.import_fps != default_import_fps && result.at_default_fps.share() > tolerance) {
      lines.push_back(fmt::format(
          "In {}, set the frame rate to {:g} on import. At the default of {:g}, {}.", listed(alike),
          *result.import_fps, default_import_fps, worst_case(result.at_default_fps)));
    }
    if (result.at_frames && result.passed) {
      lines.push_back(fmt::format(
          "At {:g}, {} right at the source's frames. No rate holds between them, where {}.",
          *result.import_fps, listed(alike) + (alike.size() == 1 ? " is" : " are"),
          worst_case(result)));
    }
  }
  return lines;
}

std::string Wording::verdict(const Converted& output) const {
  const std::vector<Engine> right =
      engines_among(output.engines, [](const EngineResult& one) { return one.passed; });
  const std::vector<Engine> wrong =
      engines_among(output.engines, [](const EngineResult& one) { return !one.passed; });
  Deviation held = output.engines.empty() ? Deviation(output) : Deviation{};
  for (const EngineResult& result : output.engines) {
    if (!result.at_frames) held.raise_to(result);
  }
  const bool is_retargeted = std::ranges::any_of(
      output.assembly.merged, [](const MergedFile& file) { return !file.measures.empty(); });
  std::string text;
  if (output.limits.empty()) {
    const double furthest = std::max(held.joint_distance, held.vertex_distance);
    const bool is_bounded =
        output.engines.empty() || !std::ranges::all_of(output.engines, [](const EngineResult& one) {
          return one.at_frames.has_value();
        });
    const std::string bound = furthest >= 1e-6 * output.size ? ", to within " + length(furthest)
                              : held.axis_error >= 1e-6
                                  ? ", with its axes within " + percent(held.axis_error)
                                  : ", exactly";
    text = fmt::format(
        "{}{}{}",
        is_retargeted ? "is retargeted, and plays as it should" : "plays as its source does",
        right.empty() ? "" : " in " + listed(right), is_bounded ? bound : ", at its frames");
    const std::vector<Engine> coarse = engines_among(
        output.engines, [](const EngineResult& one) { return one.at_frames.has_value(); });
    if (is_bounded && !coarse.empty())
      text += fmt::format("; in {}, at its frames", listed(coarse));
    if (const std::size_t count = clips_that_depend_on_order(output).size(); count > 0)
      text += fmt::format("; in Babylon.js, {} only from the rest pose",
                          counted(count, "partial clip"));
  } else if (output.limits == std::vector{ExportLimit::retarget}) {
    text = "is retargeted, but does not follow its source closely enough";
  } else if (wrong.empty()) {
    text = output.engines.empty() ? "differs from its source" : "is not what was asked for";
  } else {
    text = fmt::format("differs from its source in {}{}", listed(wrong),
                       right.empty() ? "" : ", and is right in " + listed(right));
  }
  if (!output.lost.empty())
    return fmt::format("has LOST something of its source ({}); the rest {}",
                       flag_value(output.lost), text);
  return output.partly_measured ? text + ", as far as it could be measured (see the warnings)"
                                : text;
}

std::string Wording::cause_of(const Converted& output, ExportLimit limit) const {
  switch (limit) {
    case ExportLimit::weights: {
      const std::vector<Engine> few = engines_among(
          output.engines, [&](const EngineResult& one) { return !reads_all_weights(output, one); });
      if (output.weights.most_before == 0)
        return "An engine drops or misreads some skin weights. Use rigor export, which refits "
               "them.";
      const std::string source = fmt::format("The source has up to {} bone influences per vertex",
                                             output.weights.most_before);
      if (few.empty()) return source + ". Leave out --weights to keep them all.";
      return fmt::format(
          "{}, and {} read{} fewer. No file can be right there until the skin is painted with "
          "fewer.",
          source, listed(few), few.size() == 1 ? "s" : "");
    }
    case ExportLimit::shear:
      return fmt::format(
          "The source shears, which {} cannot show. No file can be right there, but one that is "
          "made for it has every joint in its place.",
          listed(engines_among(output.engines,
                               [](const EngineResult& one) { return !can_shear(one); })));
    case ExportLimit::fps:
      return "Even keys miss some of the motion. Raise --fps, or leave it out.";
    case ExportLimit::merge:
      return "A clip's skeleton has a scale that the model's cannot follow. --rule gives both the "
             "same rule.";
    case ExportLimit::resampling:
      return "An engine resamples clips on import, and no rate that it takes has the frames of all "
             "these clips. Put keys on whole frames, and export clips of one rate together.";
    case ExportLimit::loop: {
      const std::vector<edit::LoopedClip>& looped = output.assembly.looped.clips;
      const edit::LoopedClip& widest =
          *std::ranges::max_element(looped, {}, [](const auto& one) { return one.after.distance; });
      const edit::LoopedClip& sharpest =
          *std::ranges::max_element(looped, {}, &edit::LoopedClip::jolt);
      const std::string cause =
          widest.after.distance > 2 * output.tolerance * output.size
              ? fmt::format("{} still jumps {} from the end of {} to its start",
                            node(widest.after.node), length(widest.after.distance),
                            clip(widest.clip))
              : fmt::format(
                    "Where {} repeats, a joint's speed still jumps by {} a second more than "
                    "anywhere else in it",
                    clip(sharpest.clip), length(sharpest.jolt));
      return cause + ". Cut the clip to one cycle with --clip, or leave it out of --loop.";
    }
    case ExportLimit::pin: {
      const edit::PinnedClip& worst = *std::ranges::max_element(output.assembly.pinned.clips, {},
                                                                &edit::PinnedClip::slide_after);
      return fmt::format(
          "A planted foot still slides {} in {}, where its leg is too short to hold it. Make the "
          "stride match the travel, or leave the clip out of --pin-feet.",
          length(worst.slide_after), clip(worst.clip));
    }
    case ExportLimit::mirror:
      return fmt::format(
          "A mirrored joint is {} from the image of its twin. The two sides of the rig differ in "
          "a scale or a shear. Make them alike, or leave out --mirror.",
          length(output.assembly.mirror_distance));
    case ExportLimit::keys:
      return output.keys.keys_before == 0 && !output.engines.empty()
                 ? "A bake keeps the source's keys. Use rigor export, which chooses them for the "
                   "engines."
                 : "No keys were found that come closer.";
    case ExportLimit::retarget: return retargeting_advice(*this, output);
    case ExportLimit::joints:
    case ExportLimit::engine: break;
  }
  std::string text;
  for (const Note& note : output.obstacles) {
    if ((note.kind == NoteKind::joint_count) != (limit == ExportLimit::joints)) continue;
    const Explanation words = explain(note);
    text += fmt::format("{}In {}, {}: {}. To mend it: {}.", text.empty() ? "" : " ", words.engines,
                        words.headline, words.cause, words.fix);
  }
  return text;
}

std::string Wording::remedy(const Converted& output, ExportLimit limit) const {
  std::string text = cause_of(output, limit);
  for (const std::string& way : ways_out(*this, output)) text += ' ' + way;
  return text;
}

Lines Wording::advice(const Converted& output) const {
  Lines lines;
  if (!output.within_tolerance && output.share() > output.tolerance) {
    Deviation worst = output.engines.empty() ? Deviation(output) : Deviation{};
    for (const EngineResult& result : output.engines) {
      if (!result.passed) worst.raise_to(result.judged());
    }
    if (worst.share() > output.tolerance)
      lines.push_back(fmt::format("At worst, {}. The tolerance is {} of its size ({}).",
                                  worst_case(worst), percent(output.tolerance),
                                  length(output.size)));
  }
  for (const ExportLimit limit : output.limits) lines.push_back(cause_of(output, limit));
  if (!output.limits.empty()) std::ranges::move(ways_out(*this, output), std::back_inserter(lines));
  if (!output.lost.empty()) lines.push_back(loss_advice(output.lost));
  if (!has_limit(output, ExportLimit::fps))
    std::ranges::move(import_advice(output.engines, output.tolerance), std::back_inserter(lines));
  if (const std::vector<std::size_t> partial = clips_that_depend_on_order(output);
      !partial.empty()) {
    lines.push_back(fmt::format(
        "In Babylon.js, whatever {} {} not key stays where the last clip left it. If {} to play "
        "alone there, and not as a layer, export with --for {}.",
        clips(partial, 4), partial.size() == 1 ? "does" : "do",
        partial.size() == 1 ? "it is" : "they are",
        flag_value(engines_among(output.engines, [](const EngineResult& one) {
          return one.passed || one.engine == Engine::babylon;
        }))));
  }
  if (passes_blenders_sliders(output)) {
    lines.emplace_back(
        "In Blender, widen the Range of each shape key whose weight goes below 0 or above 1. It "
        "holds them there by default.");
  }
  const std::optional<CrossFade>& fade = output.cross_fade;
  if (fade && output.limits.empty() && fade->distance > 5 * output.tolerance * output.size) {
    lines.push_back(fmt::format(
        "Halfway through a cross-fade from {} to {}, {} is {} from where the source would blend "
        "it. Keep that fade short, or animate the transition.",
        clip(fade->clips[0]), clip(fade->clips[1]), node(fade->node), length(fade->distance)));
  }
  return lines;
}

}  // namespace rigor::detail
