#include "settings.hpp"

#include <algorithm>

#include "commands.hpp"

namespace rigor::cli {
namespace {

class SettingsReader {
 public:
  SettingsReader(std::string_view text, const std::string& file)
      : text_(text), rest_(text), file_(file) {}

  std::vector<Setting> read() && {
    std::vector<Setting> settings;
    std::string section;
    take("\xEF\xBB\xBF");
    for (skip_lines(); !rest_.empty(); skip_lines()) {
      if (take("[")) {
        section = word();
        expect("]", "a ] after the section's name");
      } else {
        Setting& setting = settings.emplace_back(Setting{section, word()});
        expect("=", "a key and then =, as in fps = 30");
        setting.values = take("[") ? list() : std::vector{word()};
      }
      skip(" \t");
      if (!rest_.empty() && rest_.find_first_of("#\r\n") != 0)
        refuse("expected the end of the line. Put text in quotes, and a list in [ ]");
    }
    return settings;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    const auto line = 1 + std::ranges::count(text_.substr(0, text_.size() - rest_.size()), '\n');
    throw Failure(file_ + ": line " + std::to_string(line) + ": " + cause);
  }

  std::string_view cut_at(std::size_t end) {
    const std::string_view part = rest_.substr(0, end);
    rest_.remove_prefix(part.size());
    return part;
  }

  void skip(std::string_view characters) { cut_at(rest_.find_first_not_of(characters)); }

  /// Spaces, ends of lines and comments.
  void skip_lines() {
    for (skip(" \t\r\n"); rest_.starts_with('#'); skip(" \t\r\n"))
      cut_at(rest_.find_first_of("\r\n"));
  }

  bool take(std::string_view mark) {
    skip(" \t");
    return rest_.starts_with(mark) && !cut_at(mark.size()).empty();
  }

  void expect(std::string_view mark, const std::string& what) {
    if (!take(mark)) refuse("expected " + what);
  }

  std::string word() {
    if (take("'")) return quoted("'\r\n");
    if (take("\"")) return quoted("\"\r\n\\");
    const std::string_view bare = cut_at(rest_.find_first_of(" \t\r\n#=,[]\"'"));
    if (bare.empty()) refuse("expected a name, a number, or text in quotes");
    if (std::ranges::any_of(bare, [](unsigned char c) { return c < ' ' || c > '~'; }))
      refuse(
          "outside quotes there is a character that is not ASCII, such as a no-break space or a "
          "curly quote");
    return std::string(bare);
  }

  /// The rest of a text. `stops` has its closing quote first, and a backslash if that escapes.
  std::string quoted(std::string_view stops) {
    std::string text(cut_at(rest_.find_first_of(stops)));
    while (take("\\")) {
      if (rest_.find_first_of("\\\"") != 0)
        refuse("a backslash must be doubled. Write a path with /, or in single quotes");
      text += cut_at(1);
      text += cut_at(rest_.find_first_of(stops));
    }
    expect(stops.substr(0, 1), "a closing quote");
    return text;
  }

  std::vector<std::string> list() {
    std::vector<std::string> words;
    for (skip_lines(); !take("]"); skip_lines()) {
      words.push_back(word());
      skip_lines();
      if (!rest_.starts_with(']')) expect(",", "a comma or a ] in the list");
    }
    return words;
  }

  std::string_view text_;
  std::string_view rest_;
  const std::string& file_;
};

}  // namespace

std::vector<Setting> read_settings(std::string_view text, const std::string& file) {
  return SettingsReader(text, file).read();
}

}  // namespace rigor::cli
