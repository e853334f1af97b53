#include <fmt/format.h>

#include "layout.hpp"

namespace rigor {
namespace detail {
namespace {

/// Enough decimals to show five digits of `largest`, so that any unit of length reads well.
int decimals_for(double largest) {
  return largest > 0 ? std::clamp(4 - static_cast<int>(std::floor(std::log10(largest))), 0, 12) : 4;
}

void append_cells(std::vector<std::string>& cells, const Vec3d& v, int decimals) {
  for (const double number : {v.x, v.y, v.z}) {
    const bool shows_as_zero = std::abs(number) < 0.5 * std::pow(10.0, -decimals);
    cells.push_back(std::abs(number) >= 1e9
                        ? fmt::format("{:.4e}", number)
                        : fmt::format("{:.{}f}", shows_as_zero ? 0 : number, decimals));
  }
}

Table pose_table(const Skeleton& skeleton, std::span<const Affinef> pose) {
  double furthest = 0;
  for (const Affinef& world : pose) {
    furthest = std::max(furthest, length(cast<double>(world.origin)));
  }

  Table table("><>>>>>>>>>>",
              {"#", "node", "x", "y", "z", "turn x", "y", "z", "scale x", "y", "z", "shear"});
  for (std::size_t node = 0; node < skeleton.size(); ++node) {
    const Affined world = cast<double>(pose[node]);
    const VQVd parts =
        nearest_vqv(world, {.signs = cast<double>(skeleton.joints()[node].rest.scale)}).value;
    const double shear = degrees(std::asin(std::min(shear_amount(axes(world)), 1.0)));

    std::vector<std::string> cells{std::to_string(node), node_label(skeleton, node)};
    append_cells(cells, parts.translation, decimals_for(furthest));
    append_cells(cells, to_euler(parts.rotation) * degrees(1.0), 1);
    append_cells(cells, parts.scale, std::max(decimals_for(length(parts.scale)) - 1, 3));
    cells.push_back(shear >= 0.05 ? fmt::format("{:.1f}°", shear) : "");
    table.add(std::move(cells));
  }
  return table;
}

}  // namespace
}  // namespace detail

Result<Report> report_of(const Asset& asset, std::span<const Moment> moments,
                         const ReportOptions& options) {
  using namespace detail;
  Result<Playback> playback = Playback::start(asset);
  if (!playback) return playback.error();
  Lines lines;
  Json poses = Json::array();
  for (const Moment& moment : moments) {
    const Result<std::span<const Affinef>> world = playback->seek(moment);
    if (!world) return world.error();
    poses.push_back({{"time", moment.time}, {"world", array_of(*world, [](const Affinef& matrix) {
                                               return std::bit_cast<std::array<float, 12>>(matrix);
                                             })}});
    if (!lines.empty()) lines.emplace_back();
    lines.push_back(fmt::format("{}: {}", to_utf8(asset.path), Wording(asset).when(moment)));
    pose_table(asset.skeleton, *world).append_to(lines);
  }
  return finish_report(true, lines,
                       {{"nodes", nodes_json(asset.skeleton)}, {"poses", std::move(poses)}},
                       asset.path, asset.diagnostics, options);
}

}  // namespace rigor
