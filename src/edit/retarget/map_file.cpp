/// A map as text.
#include <algorithm>
#include <iomanip>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <utility>

#include "rigor/base/detail/names.hpp"
#include "rigor/edit/joint_map.hpp"
#include "support/hierarchy.hpp"

namespace rigor::edit {
namespace {

/// What a map calls each node: its name, with `#` and its index if another has that name too.
std::vector<std::string> map_labels(const Document& document) {
  std::vector<std::string> labels;
  std::map<std::string, int> counts;
  for (std::uint32_t node = 0; node < document.nodes.size(); ++node) {
    std::string& label = labels.emplace_back(label_of(document.nodes, node));
    std::ranges::replace_if(
        label, [](char c) { return c >= 0 && c < ' '; }, '?');
    ++counts[label];
  }
  for (std::size_t node = 0; node < labels.size(); ++node) {
    if (counts[labels[node]] > 1) labels[node] += '#' + std::to_string(node);
  }
  return labels;
}

std::string as_word(const std::string& label) {
  if (label.find_first_of(" \"") == std::string::npos && !label.starts_with('#')) return label;
  std::ostringstream word;
  word << std::quoted(label);
  return word.str();
}

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), width) + 2, ' ');
  return text;
}

std::string spare_joints(const Document& document, const JointMap& map,
                         std::uint32_t MappedJoint::*side, const std::string& whose) {
  std::vector<bool> is_spare = find_joints(document);
  if (document.skins.empty()) is_spare.flip();
  for (const MappedJoint& joint : map.joints) is_spare[joint.*side] = false;
  const std::vector<std::string> labels = map_labels(document);
  std::string text;
  const Hierarchy hierarchy(document.nodes);
  for (const std::uint32_t node : hierarchy.order()) {
    if (is_spare[node]) text += "#   " + as_word(labels[node]) + '\n';
  }
  return text.empty() ? text : "\n# The other joints of " + whose + ":\n" + text;
}

std::string spare_roles(const JointMap& map) {
  constexpr std::size_t width = 80;
  std::string text;
  for (const std::string& role : humanoid_roles()) {
    if (std::ranges::count(map.joints, role, &MappedJoint::role) > 0) continue;
    if (text.empty() || text.size() - text.rfind('\n') + role.size() > width) text += "\n#  ";
    text += ' ' + role;
  }
  return text.empty() ? text : "\n# The other roles:" + text + '\n';
}

/// How many letters must be added, dropped or changed to make one text of the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t k = 0; k < b.size(); ++k) {
      const std::size_t changed = diagonal + (letter == b[k] ? 0 : 1);
      diagonal = std::exchange(row[k + 1], std::min({changed, row[k] + 1, row[k + 1] + 1}));
    }
  }
  return row.back();
}

/// The index of `word` among `names`. The error says that `owner` lacks it.
Result<std::uint32_t> look_up(const std::string& word, std::span<const std::string> names,
                              const std::string& owner) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return static_cast<std::uint32_t>(found - names.begin());
  constexpr std::size_t longest = 100;
  std::string cause = owner + " called \"" + word.substr(0, longest) + '"';
  if (names.empty()) return Error{cause};
  const auto distance = [&](const std::string& name) {
    const std::string_view typed = std::string_view(word).substr(0, longest);
    const std::string_view whole = std::string_view(name).substr(0, longest);
    return std::min(edit_distance(typed, whole),
                    edit_distance(typed, detail::without_namespace(whole)));
  };
  return Error{cause + "; the nearest is " + '"' + *std::ranges::min_element(names, {}, distance) +
               '"'};
}

class MapReader {
 public:
  MapReader(const Document& model, const Document& source)
      : joints_(map_labels(model)), sources_(map_labels(source)) {}

  std::optional<Error> read(const std::string& line) {
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word;
         stream >> std::ws && stream.peek() != '#' && stream >> std::quoted(word);)
      words.push_back(word);
    if (words.empty()) return std::nullopt;
    if (words.size() != 3)
      return Error{
          "expected a role or -, a joint of the model and a joint of the clips' file. Put "
          "a name with spaces in double quotes"};
    if (words[0] == "-") {
      words[0].clear();
    } else if (const auto role = look_up(words[0], humanoid_roles(), "there is no role"); !role) {
      return role.error();
    }
    const Result<std::uint32_t> joint = look_up(words[1], joints_, "the model has no joint");
    if (!joint) return joint.error();
    const Result<std::uint32_t> source =
        look_up(words[2], sources_, "the clips' file has no joint");
    if (!source) return source.error();
    if (!paired_.insert(*joint).second) return Error{'"' + words[1] + "\" is paired twice"};
    if (!words[0].empty() && std::ranges::count(map.joints, words[0], &MappedJoint::role) > 0)
      return Error{"two joints have the role " + words[0]};
    map.joints.push_back({*joint, *source, words[0]});
    return std::nullopt;
  }

  JointMap map;

 private:
  std::vector<std::string> joints_;
  std::vector<std::string> sources_;
  std::set<std::uint32_t> paired_;
};

}  // namespace

std::string write_joint_map(const JointMap& map, const Document& model, const Document& source,
                            std::string_view section) {
  const std::vector<std::string> joints = map_labels(model);
  const std::vector<std::string> sources = map_labels(source);
  std::size_t role_width = 6;
  std::size_t joint_width = 9;
  for (const MappedJoint& joint : map.joints) {
    RIGOR_REQUIRE(joint.joint < joints.size() && joint.source < sources.size());
    role_width = std::max(role_width, joint.role.size());
    joint_width = std::max(joint_width, as_word(joints[joint.joint]).size());
  }
  std::string text = section.empty() ? "" : '[' + std::string(section) + "]\n";
  text +=
      "# On each line: a role, such as leftUpperArm, or - for none; a joint of the model; and\n"
      "# the joint of the clips' file that drives it.\n\n";
  text += padded("# role", role_width) + padded("the model", joint_width) + "the clips\n";
  for (const MappedJoint& joint : map.joints)
    text += padded(joint.role.empty() ? "-" : joint.role, role_width) +
            padded(as_word(joints[joint.joint]), joint_width) + as_word(sources[joint.source]) +
            '\n';
  return text + spare_joints(model, map, &MappedJoint::joint, "the model") +
         spare_joints(source, map, &MappedJoint::source, "the clips' file") + spare_roles(map);
}

Result<JointMap> read_joint_map(std::string_view text, const Document& model,
                                const Document& source, std::string_view section) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::istringstream stream{std::string(text)};
  std::map<std::string, std::vector<std::pair<std::size_t, std::string>>, std::less<>> sections;
  auto* lines = &sections[""];
  std::size_t number = 1;
  for (std::string line; std::getline(stream, line); ++number) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    if (line.starts_with('[') && line.ends_with(']')) {
      lines = &sections[line.substr(1, line.size() - 2)];
    } else {
      lines->emplace_back(number, std::move(line));
    }
  }
  const auto own = sections.find(section);
  MapReader reader(model, source);
  for (const auto& [at, line] : own == sections.end() ? sections[""] : own->second) {
    if (const std::optional<Error> error = reader.read(line))
      return error_at("line " + std::to_string(at), error->message);
  }
  return std::move(reader.map);
}

}  // namespace rigor::edit
