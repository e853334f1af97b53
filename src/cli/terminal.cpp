#include "terminal.hpp"

#include <fmt/format.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace rigor::cli {
namespace {

void write_line(std::FILE* stream, std::string line) {
  line.push_back('\n');
  std::fwrite(line.data(), 1, line.size(), stream);  // `main` asks whether the stream failed.
}

}  // namespace

Verdict print(const Report& report, bool as_json) {
  std::fflush(stdout);  // Both streams may lead to one file.
  for (const std::string& warning : report.warnings) write_line(stderr, "rigor: " + warning);
  for (const std::string& line : as_json ? std::vector{report.json} : report.lines)
    write_line(stdout, line);
  return report.verdict;
}

ProgressLine::ProgressLine(std::string_view verb) {
  if (isatty(2) == 0) return;
  clock_ = std::async(std::launch::async, [this, verb, stopped = stop_.get_future()] {
    constexpr std::chrono::milliseconds tick(250);
    std::string line;
    for (int ticks = 0; ticks == 0 || stopped.wait_for(tick) == std::future_status::timeout;
         ++ticks) {
      line = fmt::format("{}, {} s{}", verb, ticks / 4,
                         share_ > 0 ? fmt::format(", {:.0f}%", 100 * share_) : "");
      std::fputs(('\r' + line).c_str(), stderr);
    }
    std::fputs(fmt::format("\r{:{}}\r", "", line.size()).c_str(), stderr);
  });
}

ProgressLine::~ProgressLine() { stop_.set_value(); }

void ProgressLine::operator()(double share) { share_ = share; }

}  // namespace rigor::cli
