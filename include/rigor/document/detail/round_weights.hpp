#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace rigor::detail {

/// Makes one vertex's weights whole numbers that sum to `total`, unless they are all zero.
inline void round_weights(std::span<float> weights, float total) {
  const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
  if (!(sum > 0)) return;
  // All are rounded down, and those that lose most by it get back what is left over.
  float left = total;
  for (float& weight : weights) left -= std::floor(weight = weight / sum * total);
  const auto fraction = [](float weight) { return weight - std::floor(weight); };
  for (auto count = static_cast<int>(left); count > 0; --count) {
    float& weight = *std::ranges::max_element(weights, {}, fraction);
    weight = std::floor(weight) + 1;
  }
  for (float& weight : weights) weight = std::floor(weight);
}

}  // namespace rigor::detail
