#include "convert/retargeted.hpp"

#include <algorithm>
#include <set>

#include "convert/edits.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor {
namespace detail {
namespace {

std::string section_for(const ExportSource& source) { return to_utf8(source.path.filename()); }

edit::JointMap given_map(const Document& model, const ExportSource& source,
                         const AssembleOptions& options) {
  Result<edit::JointMap> map =
      edit::read_joint_map(options.map, model, source.document, section_for(source));
  if (map) return *std::move(map);
  throw Refusal(
      error_at(options.map_path.empty() ? "map" : to_utf8(options.map_path), map.error().message));
}

/// The file's bare skeleton and its clips, in the model's world.
std::shared_ptr<const Asset> skeleton_beside(Document source, const VQSd& similarity) {
  convert_to_gltf_space(source);
  Document bare{.clips = std::move(source.clips)};
  const auto top = static_cast<std::int32_t>(source.nodes.size());
  for (const doc::Node& node : source.nodes)
    bare.nodes.push_back({node.name, node.parent == no_parent ? top : node.parent, node.rule,
                          node.rest, node.shear});
  // A second node keeps a root that compensates from cancelling the scale.
  bare.nodes.push_back({.parent = top + 1});
  bare.nodes.push_back({.rest = to_vqv(similarity)});
  for (doc::Clip& clip : bare.clips) clip.channels.clear();
  return reference_asset(std::move(bare));
}

/// What the clips are measured against. Every file's measure reads it, and none changes it.
struct RetargetInputs {
  std::map<std::size_t, Document> sources;
  Document model;                       ///< Without clips.
  std::shared_ptr<const Asset> before;  ///< Its clips as they were retargeted, if any has changed.
  std::vector<bool> has_changed;        ///< For each of those.
};

using Travel = std::span<const std::shared_ptr<const edit::RootMotion>>;

/// The model's nodes in a clip of the output, with its travel put back.
std::function<std::vector<Affined>(double)> world_in(const RetargetInputs& inputs,
                                                     const Converted& output, std::size_t clip,
                                                     double start, Travel travel) {
  const bool is_read_back = !inputs.has_changed[clip];
  const auto player = std::make_shared<PosePlayer>(
      is_read_back ? *output.result : *inputs.before,
      Simulation{.nlerp = is_read_back && output.engines.empty()}, Vec3d{});
  player->select(clip, is_read_back ? travel[clip].get() : nullptr);
  const Correspondence* const matches = is_read_back ? output.correspondence.get() : nullptr;
  return [player, matches, clip, start, count = inputs.model.nodes.size()](double time) {
    player->seek({clip, static_cast<float>(time - start)});
    std::vector<Affined> world;
    world.reserve(count);
    for (std::uint32_t node = 0; node < count; ++node) {
      const Affinef matrix = player->world()[matches ? matches->nodes[node].value_or(node) : node];
      const bool is_turned = matches && !matches->turns.empty();
      world.push_back(
          cast<double>(is_turned ? mul(to_affine(matches->turns[node]), matrix) : matrix));
    }
    return world;
  };
}

void measure_file(const RetargetInputs& inputs, Converted& output, std::size_t file,
                  Travel travel) {
  const Document& source = inputs.sources.at(file);
  MergedFile& merged = output.assembly.merged[file - 1];
  for (std::size_t clip = 0; clip < inputs.has_changed.size(); ++clip) {
    const ClipOrigin& origin = output.assembly.clips[clip];
    if (origin.file == file)
      merged.clips.push_back(
          {clip, origin.index, origin.start - source.clips[origin.index].time_offset});
  }
  std::vector<edit::PlayedClip> played;
  for (const MergedClip& clip : merged.clips) {
    const Asset& asset = inputs.has_changed[clip.clip] ? *inputs.before : *output.result;
    played.push_back({clip.source, clip.start, clip.start + asset.clip_info[clip.clip].end,
                      world_in(inputs, output, clip.clip, clip.start, travel)});
  }
  merged.measures =
      value_or_refuse(edit::measure_retargeting(source, inputs.model, merged.cost.map, played));
  for (edit::RetargetMeasure& measure : merged.measures) {
    const auto is_in = [&](const edit::PlayedClip& clip) {
      return clip.clip == measure.clip && measure.time > clip.start - 1e-5 &&
             measure.time < clip.end + 1e-5;
    };
    const MergedClip& clip = merged.clips.at(
        static_cast<std::size_t>(std::ranges::find_if(played, is_in) - played.begin()));
    measure.clip = clip.clip;
    measure.time = std::max(measure.time - clip.start, 0.0);
  }
}

}  // namespace

edit::MergeCost merge_file(Document& model, const ExportSource& source,
                           const AssembleOptions& options) {
  const edit::JointMap map =
      options.map.empty() ? edit::JointMap{} : given_map(model, source, options);
  return map.joints.empty() ? run_edit(model, edit::merge_clips, source.document)
                            : run_edit(model, edit::retarget, source.document, map);
}

void Retargeted::add(AssemblyReport& report, const Document& source) {
  MergedFile& file = report.merged.back();
  if (!file.cost.retargeted()) return;
  file.skeleton = skeleton_beside(source, file.cost.similarity);
  sources_.emplace(report.merged.size(), source);
}

void Retargeted::keep_clips(const Document& document) {
  if (!empty()) clips_ = document.clips;
}

OwnTest Retargeted::test(const Document& document) && {
  const auto inputs = std::make_shared<RetargetInputs>();
  inputs->sources = std::move(sources_);
  inputs->model = {.nodes = document.nodes, .skins = document.skins, .meshes = document.meshes};
  for (doc::Mesh& mesh : inputs->model.meshes) {
    for (doc::Primitive& primitive : mesh.primitives) primitive.material.reset();
  }
  for (doc::Node& node : inputs->model.nodes) node.camera = node.light = std::nullopt;
  for (std::size_t i = 0; i < clips_.size(); ++i)
    inputs->has_changed.push_back(clips_[i].tracks != document.clips[i].tracks);
  if (std::ranges::count(inputs->has_changed, true) > 0) {
    Document before = inputs->model;
    before.clips = std::move(clips_);
    for (doc::Clip& clip : before.clips) clip.channels.clear();
    inputs->before = reference_asset(std::move(before));
  }
  return [inputs](Converted& output, Travel travel) {
    std::vector<MergedFile>& merged = output.assembly.merged;
    parallel_for(merged.size(), [&](std::size_t i) {
      merged[i].clips.clear();
      if (inputs->sources.contains(i + 1)) measure_file(*inputs, output, i + 1, travel);
    });
    if (!std::ranges::all_of(merged, &MergedFile::holds))
      output.limits.push_back(ExportLimit::retarget);
  };
}

}  // namespace detail

Result<std::string> write_joint_maps(Document model, std::span<const ExportSource> clips,
                                     const AssembleOptions& options) {
  return detail::catch_refusal({}, [&] {
    (void)detail::run_edit(model, edit::prune_nodes, options.keep);
    std::map<std::string, std::string> sections;
    std::set<std::string> texts;
    for (const ExportSource& source : clips) {
      if (const std::optional<Error> error = validate(source.document))
        throw detail::Refusal(*error);
      edit::JointMap map = detail::given_map(model, source, options);
      if (map.joints.empty()) {
        if (Result<edit::JointMap> found = edit::map_joints(model, source.document))
          map = *std::move(found);
      }
      const std::string name = detail::section_for(source);
      sections.emplace(name, edit::write_joint_map(map, model, source.document, name));
      texts.insert(edit::write_joint_map(map, model, source.document));
    }
    if (texts.size() == 1) return *texts.begin();
    std::string text;
    for (const auto& [name, section] : sections) text += (text.empty() ? "" : "\n") + section;
    return text;
  });
}

}  // namespace rigor
