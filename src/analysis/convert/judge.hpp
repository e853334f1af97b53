/// The verdict on a file that rigor wrote. It goes by the file's bytes and the user's inputs alone:
/// what an edit says that it cost only explains a failure. All of it throws a `Refusal`.
#pragma once

#include "convert/inputs.hpp"
#include "measure/engine_meter.hpp"

namespace rigor::detail {

/// What the output has to hold.
struct Goal {
  std::vector<Engine> engines{};  ///< Empty plays the file by its own rules, as the runtime does.
  double tolerance = 0;
  std::optional<double> fps{};  ///< As in `ExportOptions`.
  std::vector<WarningKind> accept{};
  bool joints_only = false;  ///< The output is not meant to have meshes.
  bool compress = false;
  Progress progress{};
};

class Judge {
 public:
  /// `source` is the document that the edits start from. Without `inputs` it is its own reference.
  Judge(Goal goal, const Document& source, std::shared_ptr<const Inputs> inputs = {});

  /// False if there were none, or if a program has changed the document since it was assembled.
  [[nodiscard]] bool has_inputs() const { return inputs_ != nullptr; }
  [[nodiscard]] const Goal& goal() const { return goal_; }
  [[nodiscard]] const std::shared_ptr<const Asset>& source() const { return source_; }

  /// Reads the file back and fills in the output's deviations. The meter is for a further look.
  EngineMeter measure(std::string_view bytes, Converted& output) const;

  /// The greatest share that closer keys could lower, over the tolerance.
  [[nodiscard]] double excess(const Converted& output, EngineMeter& meter) const;

  /// Fills in the rest, once the file is final.
  void conclude(Converted& output, EngineMeter& meter) const;

 private:
  [[nodiscard]] std::vector<Pairing> pair_with(const Asset& played,
                                               std::span<const Reference> references) const;
  void find_limits(Converted& output, EngineMeter& meter) const;

  Goal goal_;
  std::shared_ptr<const Inputs> inputs_;
  std::shared_ptr<const Asset> source_;
  std::vector<Reference> references_;
  Deviation carried_;  ///< From the inputs to a document that a program went on to change.
};

}  // namespace rigor::detail
