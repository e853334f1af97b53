#include <algorithm>

#include "rigor/edit/detail/parallel.hpp"
#include "rigor/edit/skins.hpp"
#include "support/least_squares.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

constexpr std::size_t max_clip_poses = 96;
constexpr std::size_t made_up_poses = 8;

struct WeightedPose {
  std::vector<Affined> world;
  double weight = 1;  ///< How much it counts in the fit.
  bool is_measured = true;
};

template <class Local>
std::vector<Affined> world_pose(std::span<const doc::Node> nodes, Local local) {
  std::vector<Affined> world;
  for (const WorldStated& state : detail::world_states(nodes, local))
    world.push_back(to_affine(state));
  return world;
}

/// Poses spread evenly over the clips, and some in which every joint bends. Those stand for the
/// clips that the character has yet to get, and decide where its clips do not.
std::vector<WeightedPose> fitting_poses(const Document& document) {
  const std::span<const doc::Node> nodes = document.nodes;
  std::vector<WeightedPose> poses;
  const std::size_t clips = document.clips.size();
  const std::size_t per_clip =
      clips == 0 ? 0 : std::clamp<std::size_t>(max_clip_poses / clips, 1, 24);
  for (std::size_t c = 0; c < std::min(clips, max_clip_poses); ++c) {
    const doc::Clip& clip = document.clips[clips > max_clip_poses ? c * clips / max_clip_poses : c];
    const Motion motion(nodes, clip.tracks);
    for (std::size_t i = 0; i < per_clip; ++i) {
      const double share =
          per_clip == 1 ? 0.5 : static_cast<double>(i) / static_cast<double>(per_clip - 1);
      const double time = std::lerp(double{clip.start}, double{clip.end}, share);
      poses.push_back(
          {world_pose(nodes, [&](std::uint32_t node) { return motion.local(node, time); })});
    }
  }

  const std::vector<bool> is_joint = find_joints(document);
  const double weight =
      poses.empty() ? 1 : 0.002 * static_cast<double>(poses.size()) / made_up_poses;
  for (std::size_t i = 0; i < made_up_poses; ++i) {
    const auto bent = [&](std::uint32_t node) {
      // Unrelated axes from a formula, so that every platform makes the same file.
      const auto n = static_cast<double>(node * made_up_poses + i + 1);
      const Vec3d axis = normalize(Vec3d{std::sin(n * 1.7), std::sin(n * 2.9), std::sin(n * 4.3)});
      VQVd local = rest_of(nodes[node]);
      if (is_joint[node])
        local.rotation = mul(from_axis_angle(axis, radians(30.0)), local.rotation);
      return local;
    };
    poses.push_back({world_pose(nodes, bent), weight, clips == 0});
  }
  return poses;
}

struct Influence {
  std::uint16_t entry = 0;
  double weight = 0;
};

void sort_heaviest_first(std::vector<Influence>& influences) {
  std::ranges::stable_sort(influences, std::greater<>(), &Influence::weight);
}

double normalize_weights(std::span<Influence> influences) {
  double sum = 0;
  for (const Influence& influence : influences) sum += influence.weight;
  for (Influence& influence : influences) influence.weight /= sum;
  return sum;
}

/// Each joint of one vertex once, heaviest first. A vertex with no weight follows its first joint.
std::vector<Influence> influences_of(const doc::Primitive& primitive, std::size_t vertex) {
  std::vector<Influence> influences;
  const std::size_t first = vertex * primitive.weights_per_vertex;
  for (std::size_t i = first; i < first + primitive.weights_per_vertex; ++i) {
    if (!(primitive.weights[i] > 0)) continue;
    const auto same = std::ranges::find(influences, primitive.joints[i], &Influence::entry);
    (same == influences.end() ? influences.emplace_back(Influence{primitive.joints[i]}) : *same)
        .weight += primitive.weights[i];
  }
  if (influences.empty()) influences.push_back({primitive.joints[first], 1});
  sort_heaviest_first(influences);
  return influences;
}

/// Chooses weights for the vertices of one skin.
class WeightFitter {
 public:
  WeightFitter(const doc::Skin& skin, std::span<const WeightedPose> poses) : poses_(poses) {
    for (std::size_t entry = 0; entry < skin.joints.size(); ++entry) {
      const Affined bind =
          skin.inverse_binds.empty() ? Affined{} : cast<double>(skin.inverse_binds[entry]);
      for (const WeightedPose& pose : poses)
        palettes_.push_back(mul(bind, pose.world[skin.joints[entry]]));
    }
  }

  /// Leaves `limit` or fewer of `influences`, which sum to 1.
  void fit(const Vec3d& position, std::size_t limit, std::vector<Influence>& influences,
           WeightsCost& cost) const {
    // Where each joint alone would take the vertex in each pose, from where it should be.
    const std::size_t count = poses_.size();
    std::vector<Vec3d> misses(influences.size() * count);
    for (std::size_t p = 0; p < count; ++p) {
      Vec3d wanted;
      for (std::size_t j = 0; j < influences.size(); ++j) {
        misses[j * count + p] =
            transform_point(position, palettes_[influences[j].entry * count + p]);
        wanted += misses[j * count + p] * influences[j].weight;
      }
      for (std::size_t j = 0; j < influences.size(); ++j) misses[j * count + p] -= wanted;
    }

    Gram gram{
        .size = std::min({influences.size(), std::max<std::size_t>(8, limit + 1), Gram::max_size})};
    for (std::size_t a = 0; a < gram.size; ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        double sum = 0;
        for (std::size_t p = 0; p < count; ++p)
          sum += poses_[p].weight * dot(misses[a * count + p], misses[b * count + p]);
        gram.entries[a][b] = gram.entries[b][a] = sum;
      }
    }

    const auto worst_miss = [&](const Mix& mix) {
      double worst = 0;
      for (std::size_t p = 0; p < count; ++p) {
        Vec3d miss;
        for (std::size_t j = 0; j < gram.size; ++j) miss += misses[j * count + p] * mix[j];
        if (poses_[p].is_measured) worst = std::max(worst, dot(miss, miss));
      }
      return std::sqrt(worst);
    };
    normalize_weights(std::span(influences).first(limit));
    Mix dropped{};
    for (std::size_t j = 0; j < limit; ++j) dropped[j] = influences[j].weight;
    const Mix best = best_mix(gram, limit, dropped);
    const double if_dropped = worst_miss(dropped);
    const double if_fitted = worst_miss(best);
    cost.distance_if_dropped = std::max(cost.distance_if_dropped, if_dropped);
    cost.distance = std::max(cost.distance, std::min(if_fitted, if_dropped));

    influences.resize(gram.size);
    for (std::size_t j = 0; j < gram.size; ++j)
      influences[j].weight = (if_fitted < if_dropped ? best : dropped)[j];
    std::erase_if(influences, [](const Influence& influence) { return influence.weight <= 0; });
    sort_heaviest_first(influences);
  }

 private:
  std::span<const WeightedPose> poses_;
  std::vector<Affined> palettes_;  ///< For each entry of the skin, its matrix in each pose.
};

void add_cost(WeightsCost& total, const WeightsCost& more) {
  total.most_before = std::max(total.most_before, more.most_before);
  total.refitted += more.refitted;
  total.normalized += more.normalized;
  total.distance = std::max(total.distance, more.distance);
  total.distance_if_dropped = std::max(total.distance_if_dropped, more.distance_if_dropped);
}

/// `fitter` may be null if no vertex has more than `limit` weights.
WeightsCost limit_primitive(doc::Primitive& primitive, std::size_t limit,
                            const WeightFitter* fitter) {
  std::vector<std::vector<Influence>> vertices(primitive.positions.size());
  std::vector<WeightsCost> costs(vertices.size());
  detail::parallel_for(vertices.size(), [&](std::size_t v) {
    vertices[v] = influences_of(primitive, v);
    costs[v].normalized = std::abs(normalize_weights(vertices[v]) - 1) > 1e-4 ? 1 : 0;
    costs[v].most_before = vertices[v].size();
    if (vertices[v].size() <= limit) return;
    costs[v].refitted = 1;
    fitter->fit(cast<double>(primitive.positions[v]), limit, vertices[v], costs[v]);
  });

  std::size_t width = 1;
  for (const std::vector<Influence>& influences : vertices)
    width = std::max(width, influences.size());
  primitive.weights_per_vertex = static_cast<std::uint32_t>(width);
  primitive.joints.assign(width * vertices.size(), 0);
  primitive.weights.assign(width * vertices.size(), 0);
  WeightsCost total;
  for (std::size_t v = 0; v < vertices.size(); ++v) {
    add_cost(total, costs[v]);
    for (std::size_t j = 0; j < vertices[v].size(); ++j) {
      primitive.joints[v * width + j] = vertices[v][j].entry;
      primitive.weights[v * width + j] = static_cast<float>(vertices[v][j].weight);
    }
  }
  return total;
}

}  // namespace

Result<Edited<WeightsCost>> limit_weights(Document document, std::uint32_t limit) {
  if (limit >= Gram::max_size) return Error{"the limit on weights is from 1 to 12, or 0 for none"};
  if (const std::optional<Error> error = validate(document)) return *error;
  WeightsCost cost;
  std::vector<WeightedPose> poses;
  std::vector<bool> is_done(document.meshes.size());
  for (const doc::Node& node : document.nodes) {
    if (!node.mesh || !node.skin || is_done[*node.mesh]) continue;
    is_done[*node.mesh] = true;
    std::optional<WeightFitter> fitter;
    for (doc::Primitive& primitive : document.meshes[*node.mesh].primitives) {
      if (primitive.weights.empty()) continue;
      const std::size_t most = limit == 0 ? primitive.weights_per_vertex : limit;
      if (primitive.weights_per_vertex > most && !fitter) {
        if (poses.empty()) poses = fitting_poses(document);
        fitter.emplace(document.skins[*node.skin], poses);
      }
      add_cost(cost, limit_primitive(primitive, most, fitter ? &*fitter : nullptr));
    }
  }
  return Edited<WeightsCost>{std::move(document), cost};
}

}  // namespace rigor::edit
