/// Reports and progress. In WebAssembly, web/native/host.cpp hands both to JavaScript instead.
#pragma once

#include <atomic>
#include <future>

#include "rigor/report.hpp"

namespace rigor::cli {

/// The warnings on standard error, and the text or the JSON on standard output. Returns the
/// verdict.
Verdict print(const Report& report, bool as_json = false);

/// While it exists, a terminal shows that a job is running, and how far it is if that is known.
class ProgressLine {
 public:
  explicit ProgressLine(std::string_view verb);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// A `Progress`.
  void operator()(double share);

 private:
  std::atomic<double> share_ = 0;
  std::promise<void> stop_;
  std::future<void> clock_;
};

}  // namespace rigor::cli
