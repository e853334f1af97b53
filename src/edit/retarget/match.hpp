/// The first step of every merge and of its measure.
#pragma once

#include <memory>

#include "retarget/axes.hpp"

namespace rigor::edit::retargeting {

/// A model and a file of clips, paired joint by joint in one world.
///
/// A humanoid's leg that has no foot joint is given a node where it meets the ground, so that it is
/// planted and measured as any other is. Such nodes come after the file's own.
class Match {
 public:
  /// Both are valid and in glTF's space. `model` must outlive the result. Without a map it finds
  /// one.
  [[nodiscard]] static Result<Match> make(const Document& model, Document source,
                                          const JointMap* map);

  [[nodiscard]] const JointMap& map() const { return map_; }
  [[nodiscard]] const Pairing& pairing() const { return *pairing_; }
  /// From the source as it was given to that of the pairing, which is turned as the model is. On
  /// the model's own skeleton it has the model's units too.
  [[nodiscard]] const VQSd& change() const { return change_; }

 private:
  Match() = default;

  void pair(const JointMap& map);
  void turn_source();
  void end_legs();

  // Each refers to those before it, so they stay where they are when a match is moved.
  std::unique_ptr<Document> source_document_;
  std::unique_ptr<Document> model_document_;  ///< A copy, only if its legs were given ends.
  std::unique_ptr<Figure> model_;
  std::unique_ptr<Figure> source_;
  std::unique_ptr<Pairing> pairing_;
  JointMap map_;
  VQSd change_;
};

}  // namespace rigor::edit::retargeting
