/// The command's terminal in WebAssembly: reports and progress go to the JavaScript that runs it.
#include <fmt/ranges.h>

#include <cmath>

#include "terminal.hpp"

// These are in host.js.
extern "C" {
void rigor_host_report(const char* warnings, const char* lines, const char* json, bool as_json);
void rigor_host_start(const char* verb);
void rigor_host_progress(double share);
void rigor_host_stop();
}

namespace rigor::cli {

Verdict print(const Report& report, bool as_json) {
  const auto text_of = [](const std::vector<std::string>& lines) {
    return fmt::format("{}{}", fmt::join(lines, "\n"), lines.empty() ? "" : "\n");
  };
  rigor_host_report(text_of(report.warnings).c_str(), text_of(report.lines).c_str(),
                    report.json.c_str(), as_json);
  return report.verdict;
}

ProgressLine::ProgressLine(std::string_view verb) { rigor_host_start(std::string(verb).c_str()); }

ProgressLine::~ProgressLine() { rigor_host_stop(); }

void ProgressLine::operator()(double share) {
  if (std::abs(share - share_) < 0.01) return;  // A call out of WebAssembly is slow.
  share_ = share;
  rigor_host_progress(share);
}

}  // namespace rigor::cli
