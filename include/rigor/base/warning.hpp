#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rigor {

/// How much a warning matters, least first. A problem that leaves no result is an `Error`.
enum class Severity : std::uint8_t {
  note,     ///< Bookkeeping. Nothing that can be seen has changed.
  warning,  ///< Something was mended, assumed or approximated.
  loss      ///< Motion, a mesh or a texture that someone would see is missing from the result.
};

/// What a warning is about. A user accepts a loss by its kind, so each cause of one has its own.
enum class WarningKind : std::uint8_t {
  file,        ///< The file as a whole, or anything that no other kind covers.
  space,       ///< Its units and axes.
  transform,   ///< A node's transform, its limits or its scale rule.
  motion,      ///< The keys of a clip.
  time,        ///< When its keys are.
  skin,        ///< Joints and weights.
  geometry,    ///< A part of a mesh's surface, such as its normals.
  material,    ///< An effect or an input that glTF's material has no place for.
  visibility,  ///< What is shown and what is hidden.
  extension,   ///< A glTF extension.
  unmeasured,  ///< Something is kept in the file, but poses and measurements leave it out.
  constraint,  ///< A constraint or an IK handle, which is not evaluated.
  deformer,    ///< A deformer other than a skin or a blend shape, such as a vertex cache.
  morph,       ///< A morph target (a blend shape), or its animation.
  mesh,        ///< A whole mesh or surface.
  texture,     ///< An image that is missing or damaged.
  property,    ///< The animation of something other than a node, such as a material's colour.
  camera,      ///< A camera, or where it aims.
  light,       ///< A light, or where it aims.
  unmatched    ///< A node that a clip moves and that the model lacks.
};

/// The enumerators' own names, which JSON, Python and `--accept` use too.
inline constexpr std::array<std::string_view, 20> warning_kind_names{
    "file",     "space",      "transform", "motion",     "time",       "skin",     "geometry",
    "material", "visibility", "extension", "unmeasured", "constraint", "deformer", "morph",
    "mesh",     "texture",    "property",  "camera",     "light",      "unmatched"};
static_assert(warning_kind_names.size() == static_cast<std::size_t>(WarningKind::unmatched) + 1);

inline constexpr auto warning_kinds = [] {
  std::array<WarningKind, warning_kind_names.size()> kinds{};
  for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] = static_cast<WarningKind>(i);
  return kinds;
}();

/// Something that was mended, approximated or left out on the way to a result.
struct Warning {
  WarningKind kind = WarningKind::file;
  Severity severity = Severity::warning;
  std::string place{};  ///< In the file, such as `nodes[3] ("hip")`. Empty for the whole of it.
  std::string cause{};  ///< For people. The wording may change.

  /// "place: cause".
  [[nodiscard]] std::string message() const { return place.empty() ? cause : place + ": " + cause; }

  bool operator==(const Warning&) const = default;
};

/// The `message` of each.
[[nodiscard]] inline std::vector<std::string> messages(const std::vector<Warning>& warnings) {
  std::vector<std::string> texts;
  texts.reserve(warnings.size());
  for (const Warning& warning : warnings) texts.push_back(warning.message());
  return texts;
}

/// The enumerators' own names, which JSON and Python use too.
[[nodiscard]] constexpr std::string_view to_string(Severity severity) {
  constexpr std::array names{"note", "warning", "loss"};
  return names[static_cast<std::size_t>(severity)];
}

[[nodiscard]] constexpr std::string_view to_string(WarningKind kind) {
  return warning_kind_names[static_cast<std::size_t>(kind)];
}

/// Whether nodes or vertices may move in the file in a way that its document does not hold.
[[nodiscard]] inline bool hides_motion(const Warning& warning) {
  switch (warning.kind) {
    case WarningKind::unmeasured: return true;
    case WarningKind::transform:
    case WarningKind::motion:
    case WarningKind::time:
    case WarningKind::skin:
    case WarningKind::constraint:
    case WarningKind::deformer:
    case WarningKind::camera:
    case WarningKind::light:
    case WarningKind::morph: return warning.severity == Severity::loss;
    default: return false;
  }
}

}  // namespace rigor
