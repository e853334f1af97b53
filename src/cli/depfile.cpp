#include "depfile.hpp"

#include <set>

#include "commands.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::cli {
namespace {

std::string escaped_for_make(const std::filesystem::path& path) {
  const std::u8string generic = path.generic_u8string();
  const std::size_t drive = path.root_name().u8string().size();
  std::string text;
  for (std::size_t i = 0; i < generic.size(); ++i) {
    const auto c = static_cast<char>(generic[i]);
    if (c == '\n' || c == '\r' || c == '\t') {
      throw Failure("--depfile: Make and Ninja cannot read the name " + detail::to_utf8(path) +
                    ", which has a tab or a line break in it");
    }
    if (c == ' ' || c == '#' || (c == ':' && i >= drive)) text += '\\';
    if (c == '$') text += '$';
    text += c;
  }
  return text;
}

}  // namespace

std::string depfile_text(const std::filesystem::path& output,
                         std::span<const std::filesystem::path> inputs) {
  std::set<std::string> names;
  for (const std::filesystem::path& input : inputs) names.insert(escaped_for_make(input));
  std::string text = escaped_for_make(output) + ':';
  for (const std::string& name : names) text += " \\\n  " + name;
  text += '\n';
  for (const std::string& name : names) text += name + ":\n";
  return text;
}

}  // namespace rigor::cli
