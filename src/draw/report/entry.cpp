#include "report/entry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/scene/scene.hpp"
#include "rig/selection.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "svg/text.hpp"

namespace rigor {
namespace draw {
namespace {

constexpr std::size_t most_listed_clips = 200;
constexpr std::size_t most_list_bytes = 200'000;

}  // namespace

detail::Wording page_wording(const Asset& asset) {
  const auto mark = [](std::string_view name) {
    return "<bdi>" + escape(shorten(name, longest_name)) + "</bdi>";
  };
  return detail::Wording(asset, mark);
}

std::string finding_html(std::string_view amount, std::string_view headline,
                         std::span<const Fact> facts) {
  std::string html =
      fmt::format("<li><button aria-expanded='true'><b class='b'>{}</b> {}</button><dl>\n", amount,
                  sentence(std::string(headline)));
  for (const auto& [label, text] : facts) {
    if (!text.empty()) html += fmt::format("<dt class='quiet'>{}<dd>{}\n", label, text);
  }
  return html + "</dl>\n";
}

std::string clips_html(const detail::Wording& wording, const Spot& spot) {
  std::vector<std::string> names;
  names.reserve(spot.clips.size());
  for (const std::optional<std::size_t>& clip : spot.clips) {
    names.push_back(clip ? wording.clip(*clip) : "the rest pose");
  }
  return detail::listed(names, most_listed_clips);
}

std::string list_html(std::string_view heading, std::span<const std::string> items) {
  if (items.empty()) return {};
  std::string html = fmt::format("<h3>{}</h3>\n<ul class='notes'>\n", heading);
  std::size_t listed = 0;
  for (; listed < items.size() && html.size() < most_list_bytes; ++listed) {
    html += "<li>" + items[listed] + '\n';
  }
  if (listed < items.size()) {
    html +=
        fmt::format("<li>And {} more, which <code>--json</code> lists.\n", items.size() - listed);
  }
  return html + "</ul>\n";
}

std::string text_list_html(std::string_view heading, std::span<const std::string> lines) {
  std::vector<std::string> items;
  items.reserve(lines.size());
  for (const std::string& line : lines) items.push_back(escape(shorten(line, longest_line)));
  return list_html(heading, items);
}

std::string without_folder(std::string text, const std::filesystem::path& file) {
  // A command may also name files in the folders above and beside this one.
  for (auto folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const std::string start = detail::to_utf8(folder / "");
    for (std::size_t at = 0; (at = text.find(start, at)) != std::string::npos;) {
      if (at == 0 || std::string_view(" '\"").find(text[at - 1]) != std::string_view::npos) {
        text.erase(at, start.size());
      } else {
        ++at;
      }
    }
  }
  return text;
}

std::string sentence(std::string words) {
  words += '.';
  if (words[0] >= 'a' && words[0] <= 'z') words[0] += 'A' - 'a';
  return words;
}

std::vector<std::optional<std::size_t>> all_clips(const detail::Correspondence& matches) {
  std::vector<std::optional<std::size_t>> clips;
  clips.reserve(matches.clips.size());
  for (const detail::ClipPair& pair : matches.clips) clips.emplace_back(pair.source);
  if (clips.empty()) clips.emplace_back();
  return clips;
}

std::vector<EngineChoice> engine_choices(std::vector<std::optional<Engine>> first,
                                         const std::string& file) {
  if (std::ranges::find_first_of(first, named_engines) == first.end()) {
    first.insert(first.end(), named_engines.begin(), named_engines.end());
  }
  std::vector<EngineChoice> choices;
  for (const std::optional<Engine>& engine : first) {
    if (std::ranges::find(choices, engine, &EngineChoice::engine) != choices.end()) continue;
    const std::string_view title = engine ? profile_of(*engine).title : "None: as the file says";
    choices.push_back({engine, std::string(title),
                       !engine        ? file
                       : file.empty() ? fmt::format("In {}", title)
                                      : fmt::format("{} in {}", file, title)});
  }
  return choices;
}

void resample_as_judged(std::span<EngineChoice> choices, std::span<const EngineResult> results) {
  for (const EngineResult& result : results) {
    const auto choice = std::ranges::find(choices, result.engine, &EngineChoice::engine);
    if (choice != choices.end()) choice->fps = result.import_fps.value_or(0);
  }
}

void add_picture(Entry& entry, const Subject& subject, std::size_t room) {
  if (subject.source.skeleton.size() == 0) return;
  // A scene may pass its room by a clip, and by the names in it.
  room = std::min(room, page_scene_bytes * 3 / 4);
  Result<std::vector<std::string>> scenes =
      detail::catch_refusal({}, [&] { return scenes_json(subject, room); });
  if (scenes) {
    entry.scenes = *std::move(scenes);
  } else {
    entry.text += text_list_html("No picture", std::array{scenes.error().message});
  }
}

}  // namespace draw

ReportEntry::ReportEntry(const std::filesystem::path& path, const Error& error)
    : entry_(std::make_shared<const draw::Entry>(
          draw::Entry{.path = path,
                      .status = draw::Entry::Status::failed,
                      .summary = draw::escape(draw::shorten(
                          draw::without_folder(error.message, path), draw::longest_line))})) {}

}  // namespace rigor
