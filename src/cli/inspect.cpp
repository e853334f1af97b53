/// `rigor info`, `rigor pose` and `rigor compare`.
#include <charconv>

#include "batch.hpp"
#include "output.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::cli {

std::size_t find_clip(const Asset& asset, const std::string& name_or_index) {
  const std::string file = detail::to_utf8(asset.path);
  if (asset.clips.empty()) throw Failure(file + ": has no clips, only a rest pose");

  std::size_t index = 0;
  const char* end = name_or_index.data() + name_or_index.size();
  const std::from_chars_result number = std::from_chars(name_or_index.data(), end, index);
  if (number.ec == std::errc{} && number.ptr == end && index < asset.clips.size()) return index;

  std::size_t matches = 0;
  std::string all;
  for (std::size_t clip = 0; clip < asset.clips.size(); ++clip) {
    all += (clip == 0 ? "clip " : ", clip ") + std::to_string(clip) + " \"" +
           asset.clip_info[clip].name + '"';
    if (asset.clip_info[clip].name != name_or_index) continue;
    index = clip;
    ++matches;
  }
  if (matches == 1) return index;
  const std::string cause = matches == 0 ? "there is no clip '" + name_or_index + "'"
                                         : "several clips are named '" + name_or_index + "'";
  throw Failure(file + ": " + cause + "; give the index or the name of one of: " + all);
}

Verdict run_info(const InfoArguments& arguments) {
  return print(report_of(or_fail(load_input({arguments.file}, arguments.load)), arguments.report),
               arguments.json);
}

Verdict run_pose(const PoseArguments& arguments) {
  const Asset asset = or_fail(load_input({arguments.file}, arguments.load));
  std::optional<std::size_t> clip;
  if (arguments.clip || !arguments.times.empty())
    clip = find_clip(asset, arguments.clip.value_or("0"));
  std::vector<Moment> moments;
  moments.reserve(arguments.times.size());
  for (const float time : arguments.times) moments.push_back({clip, time});
  if (moments.empty()) moments.push_back({clip, clip ? asset.clip_info[*clip].start : 0});
  return print(or_fail(report_of(asset, moments, arguments.report)), arguments.json);
}

Verdict run_compare(const CompareArguments& arguments) {
  const Asset source = or_fail(load_input({arguments.source}, arguments.load));
  // Rules on the command line say how the source was authored. The other file is what it is.
  LoadOptions as_it_is = arguments.load;
  as_it_is.rule.reset();
  as_it_is.node_rules.clear();
  const Asset other = or_fail(load_input({arguments.other}, as_it_is));
  if (arguments.html) require_free(detail::from_utf8(*arguments.html), ".html");

  const CompareReport compared = [&] {
    ProgressLine progress("comparing");
    CompareOptions options = arguments.compare;
    options.progress = std::ref(progress);
    return or_fail(compare(source, other, options));
  }();
  const Verdict verdict =
      print(report_of(source, other, compared, arguments.report), arguments.json);
  if (arguments.html)
    write_and_say(*arguments.html, draw_report(std::array{ReportEntry(source, other, compared)}),
                  arguments.json);
  return verdict;
}

}  // namespace rigor::cli
