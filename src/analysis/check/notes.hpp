/// The troubles of a rig that are no difference between scale rules.
#pragma once

#include <map>

#include "measure/objects.hpp"
#include "rigor/analysis/check.hpp"
#include "rigor/analysis/detail/correspondence.hpp"

namespace rigor::detail {

/// What each part of a check works from.
struct CheckInput {
  const Asset& asset;
  const Correspondence& itself;
  const Objects& objects;
  double tolerance = 0;
  std::span<const Engine> engines;  ///< Those to judge.
};

/// Those of the input's engines whose profile `is_affected`.
template <class Predicate>
[[nodiscard]] std::vector<Engine> engines_where(const CheckInput& input, Predicate is_affected) {
  std::vector<Engine> affected;
  for (const Engine engine : input.engines) {
    if (is_affected(profile_of(engine))) affected.push_back(engine);
  }
  return affected;
}

/// Folds the cases of each kind into one note: the greatest `amount`, or else the first.
class NoteTally {
 public:
  void add(NoteKind kind, std::uint32_t node, const Moment& moment = {}, double amount = 0);
  void add(const NoteTally& later);
  void append_to(std::vector<Note>& notes) const;

 private:
  struct Cases {
    Note worst;
    std::vector<std::uint32_t> nodes;  ///< With repeats.
  };
  std::map<NoteKind, Cases> kinds_;
};

/// Plays the asset as authored at the times of `report.curves`. Adds the notes on shear, mirrors,
/// zero scales and rotations, the narrowest type and the bake's residual.
void note_transforms(const CheckInput& input, CheckReport& report);

/// Adds the notes on skeletons, names and clips, which need no playing.
void note_structure(const CheckInput& input, std::vector<Note>& notes);

/// Adds the notes on what an importer refuses or binds wrongly. `note_structure` calls it.
void note_importers(const CheckInput& input, std::vector<Note>& notes);

/// Adds the notes on clips that depend on what played before them.
void note_unkeyed_parts(const CheckInput& input, std::vector<Note>& notes);

/// What a file asks for and no glTF file can give an engine. Bake and export take each as a loss of
/// the kind beside it, which a user may accept.
[[nodiscard]] std::optional<Note> note_hiding(const CheckInput& input);            // `visibility`
[[nodiscard]] std::optional<Note> note_dual_quaternions(const CheckInput& input);  // `skin`

/// The loss that a note of `note_dual_quaternions` stands for.
[[nodiscard]] Warning dual_quaternion_loss(const Asset& asset, const Note& note);

/// A note if the clips, each fine alone, differ under `product` when one's scales are layered over
/// another's rotations.
[[nodiscard]] std::optional<Note> note_layering(const CheckInput& input, EngineProduct product);

}  // namespace rigor::detail
