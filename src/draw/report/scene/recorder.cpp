#include "report/scene/recorder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rigor/tracks/keys.hpp"

namespace rigor::draw {
namespace {

constexpr std::array matrix_rows_in_order{&Affined::x, &Affined::y, &Affined::z, &Affined::origin};
constexpr int morph_exponent = -14;

/// Each number's values through time lie together: node, then row, then column, then frame.
Integers matrices_in_steps(std::span<const std::vector<Affined>> nodes,
                           std::span<const std::int64_t> exponents) {
  Integers steps;
  for (std::size_t row = 0; row < 4 * nodes.size(); ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      for (const Affined& matrix : nodes[row / 4]) {
        steps.push_back(in_steps((matrix.*matrix_rows_in_order[row % 4])[column],
                                 static_cast<int>(exponents[row])));
      }
    }
  }
  return steps;
}

/// How far each morph target's weight is from its default, at each moment.
std::string morph_weights_json(const Side& side, std::span<const Moment> moments) {
  std::map<std::array<std::uint32_t, 2>, const doc::Channel*> channels;
  if (const std::optional<std::size_t> clip = moments[0].clip) {
    for (const doc::Channel& channel : side.asset.clip_info[*clip].channels) {
      if (channel.kind != doc::ChannelKind::morph_weight || !channel.node) continue;
      channels[{*channel.node, channel.index}] = &channel;
    }
  }
  Integers steps;
  for (const MorphSlot& morph : side.morphs) {
    const doc::Channel* channel = channels[{morph.node, morph.target}];
    for (const Moment& moment : moments) {
      const double weight =
          channel != nullptr
              ? Keys<double>{channel->interpolation, channel->times, channel->values}.at(
                    moment.time)
              : morph.rest_weight;
      steps.push_back(in_steps(weight - morph.rest_weight, morph_exponent));
    }
  }
  return json_differences(steps);
}

}  // namespace

Recorder::Recorder(const Side& source, const Side& other, std::size_t joints, double precision)
    : source_(source), other_(other), joints_(joints), precision_(precision), simulations_(1) {
  players_.push_back(
      std::make_unique<detail::PosePlayer>(source.asset, detail::Simulation{}, source.anchor));
}

std::size_t Recorder::motion_for(std::optional<Engine> engine, double fps) {
  detail::Simulation how =
      engine ? detail::simulation_of(other_.asset, *engine) : detail::Simulation{};
  if (fps > 0 && detail::is_changed_by_resampling(other_.asset, fps)) how.fps = fps;
  how.weights = {};  // The page skins for itself.
  const auto known = std::find(simulations_.begin() + 1, simulations_.end(), how);
  if (known != simulations_.end()) return static_cast<std::size_t>(known - simulations_.begin());
  simulations_.push_back(how);
  players_.push_back(std::make_unique<detail::PosePlayer>(other_.asset, how, other_.anchor));
  return players_.size() - 1;
}

std::size_t Recorder::matrices() const {
  return source_.nodes.size() + (players_.size() - 1) * other_.nodes.size();
}

Recorder::Matrices Recorder::play(std::size_t motion, std::span<const Moment> moments) const {
  const Side& side = motion == 0 ? source_ : other_;
  Matrices nodes(side.nodes.size());
  for (const Moment& moment : moments) {
    players_[motion]->seek(moment);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Affined world = cast<double>(players_[motion]->world()[side.nodes[i]]);
      nodes[i].push_back(mul(mul(to_affine(side.turns[i]), world), to_affine(side.to_view)));
    }
  }
  return nodes;
}

/// An axis is rounded to a share of its greatest length, and an origin to a share of the subject.
Integers Recorder::row_exponents(std::span<const Matrices> motions) const {
  std::vector<double> sizes(4 * std::max(source_.nodes.size(), other_.nodes.size()));
  for (const Matrices& nodes : motions) {
    for (std::size_t row = 0; row < 4 * nodes.size(); ++row) {
      for (const Affined& matrix : nodes[row / 4]) {
        const double size = row % 4 == 3 ? 0.5 : length(matrix.*matrix_rows_in_order[row % 4]);
        sizes[row] = std::max(sizes[row], size);
      }
    }
  }
  Integers exponents;
  for (const double size : sizes) exponents.push_back(step_exponent(2 * size * precision_));
  return exponents;
}

std::string Recorder::record(const detail::ClipPair* clips, std::span<const float> times) {
  std::vector<Moment> source_moments(times.size());
  std::vector<Moment> other_moments(times.size());
  for (std::size_t i = 0; clips != nullptr && i < times.size(); ++i) {
    source_moments[i] = {clips->source, times[i]};
    other_moments[i] = {clips->other, static_cast<float>(times[i] + clips->offset)};
  }
  // An output that is shown beside the clips that it was retargeted from travels as they do.
  if (clips != nullptr && clips->travel) players_[0]->select(clips->source, clips->travel.get());
  std::vector<Matrices> motions;
  motions.reserve(players_.size());
  for (std::size_t motion = 0; motion < players_.size(); ++motion) {
    motions.push_back(play(motion, motion == 0 ? source_moments : other_moments));
  }

  const Integers exponents = row_exponents(motions);
  const Integers authored = matrices_in_steps(motions[0], exponents);
  std::vector<std::string> lists{json_differences(authored)};
  for (const Matrices& nodes : std::span(motions).subspan(1)) {
    // Most joints are where the source has them, and so become runs of zeros.
    Integers steps = matrices_in_steps(nodes, exponents);
    for (std::size_t i = 0; i < joints_ * 12 * times.size(); ++i) steps[i] -= authored[i];
    lists.push_back(json_differences(steps));
  }
  return fmt::format(
      R"({{"times":[{}],"exponents":{},"motions":[{}],"morphExponent":{},"morphs":[{},{}]}})",
      fmt::join(times, ","), json_differences(exponents, 4), fmt::join(lists, ","), morph_exponent,
      morph_weights_json(source_, source_moments), morph_weights_json(other_, other_moments));
}

}  // namespace rigor::draw
