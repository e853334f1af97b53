/// The page of a report: its verdict, its list of files and a section for each.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "page.hpp"
#include "report/entry.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/files.hpp"
#include "svg/text.hpp"
#include "web.hpp"

namespace rigor {
namespace draw {
namespace {

using Entries = std::span<const Entry* const>;

constexpr std::size_t page_text_bytes = 2'200'000;
constexpr std::size_t longest_path = 300;

/// The last `depth` parts of a path.
std::string path_end(const std::filesystem::path& path, std::size_t depth) {
  const std::vector<std::filesystem::path> parts(path.begin(), path.end());
  std::filesystem::path end;
  for (const auto& part : std::span(parts).last(std::min(depth, parts.size()))) end /= part;
  return detail::to_utf8(end);
}

/// Each file's name, with as many of its folders as tell it from the others.
std::vector<std::string> short_names(Entries entries) {
  constexpr std::size_t deepest = 8;
  std::vector<std::string> names(entries.size());
  for (std::size_t depth = 1; depth <= deepest; ++depth) {
    std::map<std::string, std::vector<std::size_t>> sharers;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (names[i].empty()) sharers[path_end(entries[i]->path, depth)].push_back(i);
    }
    for (const auto& [name, files] : sharers) {
      if (files.size() > 1 && depth < deepest) continue;
      for (const std::size_t i : files) {
        names[i] = name.empty() ? "Unnamed" : escape(shorten(name, longest_path));
      }
    }
  }
  return names;
}

std::string_view partial_mark(const Entry& entry) {
  return entry.is_partial ? " <span class='partial-mark'>partly checked</span>" : "";
}

std::string row_html(const Entry& entry, std::size_t index, std::string_view name) {
  constexpr std::array classes{"differs", "failed", "clean"};
  constexpr std::array results{"<b class='b'>Differs</b>", "<b class='x'>Not read</b>", "Fine"};
  const auto status = static_cast<std::size_t>(entry.status);
  const auto cell = [](double key, const std::string& text) {
    return fmt::format("<td data-key='{:.6g}'>{}", key, key > 0 ? text : "");
  };
  const auto count = [&](std::size_t n) { return cell(static_cast<double>(n), std::to_string(n)); };
  return fmt::format(
      "<tr class='{}{}'><td><a href='#file-{}'>{}</a><td "
      "data-key='{}'>{}{}{}{}{}<td>{}{}\n",
      classes[status], entry.is_partial ? " partial" : "", index + 1, name,
      2 * status + (entry.is_partial ? 0 : 1), results[status], partial_mark(entry),
      cell(entry.centimetres, number(entry.centimetres) + "&nbsp;cm"),
      cell(entry.share, detail::percent(entry.share)), count(entry.findings), entry.engines,
      count(entry.warnings));
}

std::string files_html(std::string_view rows) {
  return fmt::format(R"(<nav class='files' aria-label='Files'>
<div class='bar'>
<label class='grows'>Find <input type='search' aria-keyshortcuts='/' placeholder='A file or an engine'></label>
<label>Show <select autocomplete='off'><option value=''>All<option value='differs'>Differs
<option value='partial'>Partly checked<option value='failed'>Not read<option value='clean'>Fine
</select></label>
<span class='quiet' role='status'></span>
</div>
<div class='rows'><table>
<thead><tr><th><button>File</button><th><button>Result</button>
<th data-descends><button>Off by</button><th data-descends><button>Of its size</button>
<th data-descends><button>Findings</button><th><button>Engines</button>
<th data-descends><button>Warnings</button>
<tbody>
{}</table></div>
</nav>
<button class='back' aria-keyshortcuts='Escape'>↑ Files <kbd>Esc</kbd></button>
)",
                     rows);
}

/// `scene` is null if the page has no room for one.
std::string section_html(const Entry& entry, std::size_t index, std::string_view name,
                         const std::string* scene) {
  std::string picture;
  if (!entry.scenes.empty()) {
    picture = scene != nullptr ? "<div class='picture'></div>\n" + data_element(*scene)
                               : "<p class='quiet'>The page has no room for this rig. Check it "
                                 "alone to see it.</p>\n";
  }
  return fmt::format(
      "<section id='file-{}'>\n<h2 tabindex='-1'><bdi>{}</bdi>{}</h2>\n<p>{}</p>\n"
      "<div class='columns'>\n{}<div class='text'>\n{}</div>\n</div>\n</section>\n",
      index + 1, name, partial_mark(entry), entry.summary, picture, entry.text);
}

/// Every file that differs gets its smallest scene before any gets a larger one, the worst first.
/// Clean files come in after the middle size.
std::vector<const std::string*> choose_scenes(Entries entries) {
  std::vector<const std::string*> chosen(entries.size());
  std::size_t room = page_scene_bytes;
  const auto offer = [&](Entry::Status status, std::size_t rank) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (entries[i]->status != status || rank >= entries[i]->scenes.size()) continue;
      const std::string& scene = entries[i]->scenes[rank];
      const std::size_t available = room + (chosen[i] != nullptr ? chosen[i]->size() : 0);
      if (scene.size() > available) continue;
      room = available - scene.size();
      chosen[i] = &scene;
    }
  };
  offer(Entry::Status::differs, 0);
  for (std::size_t rank = 0; rank < 3; ++rank) {
    offer(Entry::Status::differs, rank + 1);
    offer(Entry::Status::clean, rank);
  }
  return chosen;
}

/// What the page's command calls itself, and its two verdicts.
struct Heading {
  std::string_view title;
  std::string_view differs;
  std::string_view clean;
};

Heading heading_of(Entries entries) {
  constexpr std::array<Heading, 3> headings{
      {{"rigor check", "will differ between engines", "will play the same"},
       {"rigor compare", "did not match", "matched"},
       {"rigor export", "came out wrong", "came out right"}}};
  return headings[entries.empty() ? 0 : static_cast<std::size_t>(entries[0]->command)];
}

std::string verdict_html(Entries entries, const Heading& heading) {
  std::vector<std::string> parts;
  const auto add = [&](std::ptrdiff_t count, std::string_view what, std::string_view tone) {
    if (count == 0) return;
    parts.push_back(fmt::format("<span class='{}'>{} {}.</span>", tone,
                                detail::counted(static_cast<std::size_t>(count), "file"), what));
  };
  const auto with = [&](Entry::Status status) {
    return std::ranges::count(entries, status, &Entry::status);
  };
  add(with(Entry::Status::differs), heading.differs, "b");
  add(with(Entry::Status::failed), "could not be checked", "x");
  add(with(Entry::Status::clean), heading.clean, "");
  add(std::ranges::count(entries, true, &Entry::is_partial), "could be only partly checked", "");
  return fmt::format(
      "<header><h1>{}</h1>\n<p>{}</p></header>\n", heading.title,
      parts.empty() ? "No files were checked." : fmt::to_string(fmt::join(parts, " ")));
}

/// How many of the entries the page has room to word.
std::size_t count_that_fit(Entries entries) {
  constexpr std::size_t markup = 500;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = *entries[i];
    bytes +=
        markup + 2 * detail::to_utf8(entry.path).size() + entry.summary.size() + entry.text.size();
    if (bytes > page_text_bytes) return i;
  }
  return entries.size();
}

}  // namespace
}  // namespace draw

std::string draw_report(std::span<const ReportEntry> entries) {
  using namespace draw;
  std::vector<const Entry*> sorted;
  sorted.reserve(entries.size());
  for (const ReportEntry& entry : entries) {
    sorted.push_back(entry.entry_.get());
    for (const Entry& companion : entry.entry_->companions) sorted.push_back(&companion);
  }
  std::stable_sort(sorted.begin(), sorted.end(), [](const Entry* a, const Entry* b) {
    if (a->status != b->status) return a->status < b->status;
    return a->share != b->share ? a->share > b->share : a->is_partial && !b->is_partial;
  });
  const Entries shown = std::span(sorted).first(count_that_fit(sorted));
  const std::vector<std::string> names = short_names(shown);
  const std::vector<const std::string*> scenes = choose_scenes(shown);

  std::string rows;
  std::string sections;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    rows += row_html(*shown[i], i, names[i]);
    sections += section_html(*shown[i], i, names[i], scenes[i]);
  }
  const Heading heading = heading_of(sorted);
  std::string body = verdict_html(sorted, heading);
  if (shown.size() < sorted.size()) {
    body += fmt::format("<p>The page has no room for {}. <code>--json</code> lists all.</p>\n",
                        detail::counted(sorted.size() - shown.size(), "more file"));
  }
  if (shown.size() > 1) body += files_html(rows);
  return html_document(heading.title, report_css, body + sections + std::string(viewer_html),
                       report_js);
}

}  // namespace rigor
