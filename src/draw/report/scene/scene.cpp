#include "report/scene/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "report/scene/recorder.hpp"
#include "report/scene/survey.hpp"
#include "rig/selection.hpp"
#include "svg/json.hpp"

namespace rigor::draw {
namespace {

using SceneJson = nlohmann::json;

constexpr std::size_t most_triangles = 40'000;
constexpr std::size_t most_texture_bytes = 1'000'000;
constexpr std::size_t most_frames = 301;
constexpr std::size_t fewest_frames = 9;
constexpr float frames_per_second = 30;

constexpr std::size_t middle_room = 300'000;
constexpr std::size_t least_room = 40'000;  ///< A page holds a hundred of these.

// What these come to in the page, on real characters.
constexpr std::size_t bytes_per_triangle = 18;
constexpr std::size_t bytes_per_textured_triangle = 26;
constexpr std::size_t bytes_per_matrix = 12;

std::string surface_json(const Surface& surface) {
  constexpr int uv_exponent = -13;  // An eighth of a pixel of the largest texture.
  Integers paints;
  Integers colours;
  Integers uvs;
  for (const VertexLook& look : surface.looks) {
    paints.push_back(look.paint);
    colours.push_back(look.colour);
    for (const float coordinate : look.uv) uvs.push_back(in_steps(coordinate, uv_exponent));
  }
  return fmt::format(R"({{"corners":{},"paints":{},"colours":{},"uvExponent":{},"uvs":{}}})",
                     json_differences(Integers(surface.corners.begin(), surface.corners.end())),
                     json_list(paints), json_list(colours), uv_exponent, json_differences(uvs, 2));
}

/// Builds one size of a scene.
class SceneWriter {
 public:
  SceneWriter(const Subject& subject, const Survey& survey, std::size_t room)
      : subject_(subject),
        survey_(survey),
        room_(room),
        source_(survey.source),
        other_(survey.other),
        recorder_(source_, other_, source_.nodes.size(), survey.precision),
        omissions_(survey.omissions) {}

  std::string json() {
    write_skeleton();
    write_paints();
    write_body();
    write_clips();
    for (std::size_t i = 0; i < subject_.spots.size(); ++i) scene_["spots"].push_back(spot_json(i));
    scene_["omissions"] = omissions_;
    return safe_in_script(scene_.dump(-1, ' ', false, SceneJson::error_handler_t::replace));
  }

 private:
  /// The index of `json` among the scene's packed blocks. Equal ones are stored once.
  std::size_t block(std::string json) {
    const auto [known, is_new] = blocks_.try_emplace(std::move(json), blocks_.size());
    if (is_new) {
      const std::string text = packed(known->first);
      bytes_ += text.size();
      scene_["blocks"].push_back(text);
    }
    return known->second;
  }

  void write_skeleton() {
    const double size = subject_.spots[0].size;
    const Vec3d origin = -transform_vector(source_.anchor, source_.to_view);
    scene_ = {{"caption", subject_.caption},
              {"centimetres", size * subject_.source.space.metres_per_unit * 100},
              {"tolerance", subject_.tolerance},
              {"retargeted", subject_.is_retargeted},
              {"origin", {origin.x, origin.y, origin.z}},
              {"bones", survey_.bones},
              {"joints", SceneJson::array()}};
    for (const std::uint32_t node : source_.nodes) {
      scene_["joints"].push_back(whole_node_name(subject_.source, node));
    }
  }

  void write_paints() {
    const Paints& paints = survey_.surface.paints;
    scene_["paints"] = scene_["images"] = SceneJson::array();
    for (const Paint& paint : paints.all()) {
      constexpr std::array wraps{"REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT"};
      const bool has_image = paint.image && survey_.textures[*paint.image];
      scene_["paints"].push_back({{"image", has_image ? SceneJson(*paint.image) : SceneJson()},
                                  {"wrapU", wraps[static_cast<std::size_t>(paint.sampler.wrap_u)]},
                                  {"wrapV", wraps[static_cast<std::size_t>(paint.sampler.wrap_v)]},
                                  {"nearest", paint.sampler.magnify == doc::Filter::nearest},
                                  {"blends", paint.alpha_mode == doc::AlphaMode::blend},
                                  {"cutoff", paint.alpha_cutoff}});
    }
    // What one image leaves of its share goes to those after it.
    std::size_t left = std::min(room_ / 4, most_texture_bytes);
    for (std::size_t i = 0; i < survey_.textures.size(); ++i) {
      const std::optional<detail::Pixels>& pixels = survey_.textures[i];
      const std::string file =
          pixels ? texture_within(*pixels, left / (survey_.textures.size() - i)) : "";
      left -= std::min(left, file.size());
      bytes_ += file.size();
      scene_["images"].push_back(file);
    }
  }

  void write_body() {
    const std::size_t triangle_bytes =
        survey_.textures.empty() ? bytes_per_triangle : bytes_per_textured_triangle;
    const std::size_t triangles =
        std::min((room_ - std::min(bytes_, room_ / 2)) * 3 / 5 / triangle_bytes, most_triangles);
    Surface surface = simplified(survey_.surface, survey_.posed, triangles);
    if (surface.triangles() < survey_.surface.triangles()) {
      omissions_.push_back(fmt::format("The mesh is simplified to {} of its {} triangles.",
                                       surface.triangles(), survey_.surface.triangles()));
    }
    for (const OptionalVertex& vertex : survey_.furthest) {
      spot_vertices_.push_back(vertex ? SceneJson(surface.vertices.size()) : SceneJson());
      if (vertex) surface.vertices.push_back(*vertex);
    }
    surface.looks.resize(surface.vertices.size());
    scene_["surface"] = block(surface_json(surface));

    const std::vector<OptionalVertex> own(surface.vertices.begin(), surface.vertices.end());
    std::vector<OptionalVertex> partners;
    for (const MeshVertex& vertex : surface.vertices) {
      const auto partner = survey_.partners.find(vertex);
      partners.push_back(partner == survey_.partners.end() ? OptionalVertex{} : partner->second);
    }
    const double precision = survey_.precision;
    scene_["shapes"] = {block(shape_json(source_, own, precision)),
                        block(shape_json(other_, partners, precision))};
    scene_["weights"] = block(weights_json(source_, own, {}, precision));
    for (const EngineChoice& choice : subject_.engines) {
      const WeightLimit limit = choice.engine ? profile_of(*choice.engine).weights : WeightLimit{};
      scene_["engines"].push_back(
          {{"name", choice.name},
           {"caption", choice.caption},
           {"motion", recorder_.motion_for(choice.engine, choice.fps)},
           {"weights", block(weights_json(other_, partners, limit, precision))}});
    }
  }

  /// Evenly spaced through the clip, and the moment of each spot in it.
  [[nodiscard]] std::vector<float> frame_times(const detail::ClipPair* clips,
                                               std::size_t most) const {
    if (clips == nullptr) return {0};
    const double wanted = std::round((double{clips->end} - clips->start) * frames_per_second);
    const auto steps = static_cast<int>(std::clamp(wanted, 1.0, static_cast<double>(most - 1)));
    std::vector<float> times;
    for (int i = 0; i <= steps; ++i) {
      times.push_back(
          std::lerp(clips->start, clips->end, static_cast<float>(i) / static_cast<float>(steps)));
    }
    for (const Spot& spot : subject_.spots) {
      if (spot.moment.clip == clips->source) times.push_back(spot.moment.time);
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
  }

  /// Every spot's own clip comes before the others that it affects.
  [[nodiscard]] std::vector<std::optional<std::size_t>> wanted_clips() const {
    std::vector<std::optional<std::size_t>> clips;
    const auto want = [&](std::optional<std::size_t> clip) {
      if (std::ranges::find(clips, clip) == clips.end()) clips.push_back(clip);
    };
    for (const Spot& spot : subject_.spots) want(spot.moment.clip);
    for (const Spot& spot : subject_.spots) std::ranges::for_each(spot.clips, want);
    return clips;
  }

  void write_clips() {
    const std::vector<std::optional<std::size_t>> wanted = wanted_clips();
    const std::size_t frame_bytes =
        bytes_per_matrix * std::max<std::size_t>(recorder_.matrices(), 1);
    for (const std::optional<std::size_t> clip : wanted) {
      if (bytes_ >= room_ && !recorded_.empty()) {
        omissions_.push_back(fmt::format("The page has room for {} of the {} clips.",
                                         recorded_.size(), wanted.size()));
        break;
      }
      // The first clip is the one that the viewer opens with, so it gets a larger share.
      const std::size_t sharers = recorded_.empty() ? std::min<std::size_t>(wanted.size(), 3)
                                                    : wanted.size() - recorded_.size();
      const std::size_t frames = (room_ - std::min(bytes_, room_)) / sharers / frame_bytes;
      const detail::ClipPair* pair = pair_of(subject_, clip);
      const std::vector<float> times =
          frame_times(pair, std::clamp(frames, fewest_frames, most_frames));
      recorded_.emplace(clip, recorded_.size());
      scene_["clips"].push_back(
          {{"name", clip ? whole_clip_name(subject_.source, *clip) : "Rest pose"},
           {"block", block(recorder_.record(pair, times))}});
    }
  }

  [[nodiscard]] SceneJson joint_json(std::uint32_t node) const {
    const auto place = survey_.source.places.find(node);
    return place == survey_.source.places.end() ? SceneJson() : SceneJson(place->second);
  }

  /// Null if there was no room for the spot's clip.
  SceneJson spot_json(std::size_t index) {
    const Spot& spot = subject_.spots[index];
    if (!recorded_.contains(spot.moment.clip)) return nullptr;
    std::vector<std::size_t> clips;
    for (const auto& [clip, place] : recorded_) {
      if (clip == spot.moment.clip || std::ranges::find(spot.clips, clip) != spot.clips.end()) {
        clips.push_back(place);
      }
    }
    std::string branch;
    for (const std::uint32_t node : source_.nodes)
      branch += survey_.branches[index][node] ? '1' : '0';
    SceneJson causes = SceneJson::array();
    for (const auto& [node, label] : spot.causes) {
      if (!joint_json(node).is_null())
        causes.push_back({{"joint", joint_json(node)}, {"label", label}});
    }
    const auto engine = std::ranges::find(subject_.engines, spot.engine, &EngineChoice::engine);
    constexpr std::array measures{"joint", "vertex", "axes"};
    return {{"measure", measures[static_cast<std::size_t>(spot.measure)]},
            {"joint", joint_json(spot.node)},
            {"vertex", spot_vertices_[index]},
            {"pinned", spot.is_pinned},
            {"branch", branch},
            {"size", spot.size / subject_.spots[0].size},
            {"share", spot.share},
            {"causes", causes},
            {"clips", clips},
            {"clip", recorded_[spot.moment.clip]},
            {"time", spot.moment.time},
            {"engine", engine == subject_.engines.end() ? 0 : engine - subject_.engines.begin()}};
  }

  const Subject& subject_;
  const Survey& survey_;
  std::size_t room_;
  Side source_;
  Side other_;
  Recorder recorder_;

  SceneJson scene_;
  std::vector<std::string> omissions_;
  std::vector<SceneJson> spot_vertices_;  ///< The number of each spot's vertex, or null.
  std::map<std::string, std::size_t> blocks_;
  std::size_t bytes_ = 0;                                       ///< Of the blocks so far.
  std::map<std::optional<std::size_t>, std::size_t> recorded_;  ///< Each clip's place in the scene.
};

}  // namespace

std::vector<std::string> scenes_json(const Subject& subject, std::size_t room) {
  const Survey found = survey(subject);
  std::vector<std::string> scenes{SceneWriter(subject, found, std::max(room, least_room)).json()};
  for (const std::size_t less : {middle_room, least_room}) {
    if (scenes.front().size() < less * 3 / 2) continue;
    scenes.insert(scenes.begin(), SceneWriter(subject, found, less).json());
  }
  return scenes;
}

}  // namespace rigor::draw
