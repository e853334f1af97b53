#include "draw.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "batch.hpp"
#include "output.hpp"
#include "rigor/draw.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::cli {
namespace {

/// What the user typed, or else an example that shows the subject well.
std::vector<std::string> transform_texts(const DrawArguments& arguments) {
  const std::vector<std::string>& typed = arguments.transforms;
  if (arguments.subject == Subject::transform) return {fmt::to_string(fmt::join(typed, " "))};
  if (!typed.empty()) return typed;
  if (arguments.subject == Subject::inverse) {
    return {"scale 1.4 rotate 30 translate 6,1", "scale 1.6,0.8 rotate 30 translate 6,1",
            "scale 1.2,0.8 rotate 40 translate 4.5,1 scale 1.6,1"};
  }
  if (arguments.subject == Subject::interpolate) {
    return {"scale 0.6", "scale 2.4 rotate 110 translate 12,0"};
  }
  return {};
}

Result<std::string> draw_file(const DrawArguments& arguments) {
  const Asset asset = or_fail(load_input({arguments.file}, arguments.load));
  print(
      {.warnings = detail::warning_lines(asset.path, asset.diagnostics, arguments.report.verbose)});
  DrawPoseOptions options{.first = parse_scale_rule(arguments.rules.at(0)),
                          .second = parse_scale_rule(arguments.rules.at(1))};
  if (arguments.clip || arguments.time) {
    options.clip = find_clip(asset, arguments.clip.value_or("0"));
    options.time = arguments.time.value_or(asset.clip_info[*options.clip].start);
  }
  if (!arguments.view.empty()) options.view = static_cast<ViewAxis>(arguments.view[0] - 'x');
  Result<std::string> svg = draw_pose(asset, options);
  return svg ? svg : Error{arguments.file + ": " + svg.error().message};
}

Result<std::string> draw_subject(const DrawArguments& arguments,
                                 const std::vector<DrawnTransform>& given) {
  const bool takes_two =
      arguments.subject == Subject::product || arguments.subject == Subject::interpolate;
  if (takes_two && given.size() != 2) {
    return Error{
        fmt::format("this takes two transforms, each in its own quotes, not {}", given.size())};
  }
  const std::optional<ScaleRule> rule = parse_scale_rule(arguments.rule);
  switch (arguments.subject) {
    case Subject::transform: return draw_transform(given[0]);
    case Subject::product:
      return arguments.back ? draw_way_back(given[0], given[1], rule.value_or(ScaleRule::softimage))
                            : draw_product(given[0], given[1], rule);
    case Subject::table: return draw_table();
    case Subject::inverse: return draw_inverse(given);
    case Subject::interpolate: return draw_interpolation(given[0], given[1]);
    case Subject::pose: return draw_file(arguments);
    case Subject::guide: break;
  }
  return draw_guide();
}

}  // namespace

Verdict run_draw(const DrawArguments& arguments) {
  require_free(detail::from_utf8(arguments.output),
               arguments.subject == Subject::guide ? ".html" : ".svg");
  std::vector<DrawnTransform> given;
  for (const std::string& text : transform_texts(arguments)) {
    const Result<DrawnTransform> transform = parse_transform(text);
    if (!transform) {
      // The lines after the first quote the text and point into it. They are already printable.
      const std::string& message = transform.error().message;
      const std::size_t quote = std::min(message.find('\n'), message.size());
      print_error(message.substr(0, quote));
      if (quote < message.size()) std::fputs((message.substr(quote + 1) + '\n').c_str(), stderr);
      return Verdict::refused;
    }
    given.push_back(*transform);
  }
  write_and_say(arguments.output, or_fail(draw_subject(arguments, given)));
  return Verdict::passed;
}

}  // namespace rigor::cli
