/// One file's part of a report, and the pieces that every command's is made of.
#pragma once

#include <filesystem>

#include "report/scene/subject.hpp"
#include "rigor/analysis/converted.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::draw {

/// The most that the pictures of one page take together.
inline constexpr std::size_t page_scene_bytes = 5'600'000;
/// Longer text from a file is cut short.
inline constexpr std::size_t longest_line = 2000;

/// Its text is HTML, unless it says otherwise.
struct Entry {
  enum class Status : std::uint8_t { differs, failed, clean };
  enum class Command : std::uint8_t { check, compare, export_glb };

  std::filesystem::path path{};
  Command command = Command::check;
  Status status = Status::clean;
  bool is_partial = false;  ///< Something in it could not be measured.

  // For the list of files.
  double share = 0;        ///< Of its worst finding.
  double centimetres = 0;  ///< The same finding's distance.
  std::size_t findings = 0;
  std::size_t warnings = 0;
  std::string engines{};

  std::string summary{};
  std::string text{};                 ///< Findings, advice, notes and warnings.
  std::vector<std::string> scenes{};  ///< As `scenes_json` gives them. Empty has no picture.
  std::vector<Entry> companions{};    ///< Further entries of the page, such as its files of clips.
};

/// One for each file of clips that was retargeted, which plays beside the output.
std::vector<Entry> retargeted_entries(const std::filesystem::path& path, const Converted& output);

/// In centimetres and with names marked up.
detail::Wording page_wording(const Asset& asset);

/// A label and its text. One without text is left out.
using Fact = std::pair<std::string_view, std::string>;

/// An item of the list of findings: a button that shows it, and the facts under that.
std::string finding_html(std::string_view amount, std::string_view headline,
                         std::span<const Fact> facts);

/// The spot's clips by name.
std::string clips_html(const detail::Wording& wording, const Spot& spot);

/// A list under a heading, or nothing if there are no items.
std::string list_html(std::string_view heading, std::span<const std::string> items);

/// The same for plain text.
std::string text_list_html(std::string_view heading, std::span<const std::string> lines);

/// `text` without the folders of `file`, which are no business of whoever is sent the page.
std::string without_folder(std::string text, const std::filesystem::path& file);

/// With a capital and a full stop, unless it starts with a name.
std::string sentence(std::string words);

/// The rest pose if there are no clips, or else each of the source's that the other has.
std::vector<std::optional<std::size_t>> all_clips(const detail::Correspondence& matches);

/// `first`, then the real engines if `first` has none of them. An empty one is the file as it is.
/// `file` names the other file, or is empty in a check.
std::vector<EngineChoice> engine_choices(std::vector<std::optional<Engine>> first,
                                         const std::string& file = {});

/// Has each engine that resamples do so, at the rate at which it was judged.
void resample_as_judged(std::span<EngineChoice> choices, std::span<const EngineResult> results);

/// Gives the entry its scenes, or else a line on why it has none.
void add_picture(Entry& entry, const Subject& subject, std::size_t room);

}  // namespace rigor::draw
