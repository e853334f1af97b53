/// The first step of every merge and of its measure.
#pragma once

#include <memory>

#include "retarget/axes.hpp"

namespace rigor::edit::retargeting {

/// A model and a file of clips, paired joint by joint in one world.
class Match {
 public:
  /// Both are valid and in glTF's space. `model` must outlive the result. Without a map it finds
  /// one.
  [[nodiscard]] static Result<Match> make(const Document& model, Document source,
                                          const JointMap* map);

  [[nodiscard]] const JointMap& map() const { return map_; }
  [[nodiscard]] const Pairing& pairing() const { return *pairing_; }
  [[nodiscard]] const Figure& model() const { return *model_; }
  /// It is turned as the model is. On the model's own skeleton it has the model's units too.
  [[nodiscard]] const Figure& source() const { return *source_; }
  /// From the source as it was given to `source()`.
  [[nodiscard]] const VQSd& change() const { return change_; }

 private:
  Match() = default;

  // Each refers to those before it, so they stay where they are when a match is moved.
  std::unique_ptr<Document> source_document_;
  std::unique_ptr<Figure> model_;
  std::unique_ptr<Figure> source_;
  std::unique_ptr<Pairing> pairing_;
  JointMap map_;
  VQSd change_;
};

}  // namespace rigor::edit::retargeting
