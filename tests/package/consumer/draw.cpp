// Uses the last layer, and so every layer.

#include <rigor/analysis.hpp>
#include <rigor/draw.hpp>
#include <rigor/io.hpp>

int main(int /*count*/, char** arguments) {
  const auto asset = rigor::load(arguments[1], {.rule = rigor::ScaleRule::softimage});
  if (!asset) return 1;
  const auto report = rigor::check(*asset);
  const auto picture = rigor::draw_pose(*asset);
  return report && !report->findings.empty() && picture &&
                 picture->find("<svg") != std::string::npos
             ? 0
             : 1;
}
