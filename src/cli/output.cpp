#include "output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <csignal>
#include <mutex>
#include <set>

#include "rigor/io/detail/refusal.hpp"
#include "rigor/report/detail/wording.hpp"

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

std::mutex files_turn;
std::set<std::filesystem::path> protected_files;

std::atomic<int> held_signal = 0;

/// While one exists, the signal is only noted. It is raised again afterwards.
class HeldSignal {
 public:
  explicit HeldSignal(int signal) : signal_(signal), handler_(std::signal(signal, note)) {}
  HeldSignal(const HeldSignal&) = delete;
  HeldSignal& operator=(const HeldSignal&) = delete;
  ~HeldSignal() {
    std::signal(signal_, handler_);
    if (held_signal == signal_) std::raise(held_signal.exchange(0));
  }

 private:
  static void note(int signal) { held_signal = signal; }
  int signal_;
  void (*handler_)(int);
};

/// Every request to stop.
struct HeldSignals {
  HeldSignal interrupt{SIGINT};
  HeldSignal terminate{SIGTERM};
#ifdef SIGHUP
  HeldSignal hang_up{SIGHUP};
#endif
};

}  // namespace

Verdict print(const Report& report, bool as_json) {
  for (const std::string& warning : report.warnings) write_line(stderr, "rigor: " + warning);
  for (const std::string& line : as_json ? std::vector{report.json} : report.lines)
    write_line(stdout, line);
  return report.verdict;
}

void print_error(std::string_view message) {
  std::fflush(stdout);
  write_line(stderr, "rigor: error: " + detail::printable(message));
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

std::string lowercase_extension(const std::filesystem::path& path) {
  std::string extension = detail::to_utf8(path.extension());
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

void protect(std::span<const std::filesystem::path> files) {
  const std::lock_guard lock(files_turn);
  protected_files.insert(files.begin(), files.end());
}

std::vector<std::filesystem::path> protected_paths() {
  const std::lock_guard lock(files_turn);
  return {protected_files.begin(), protected_files.end()};
}

void require_free(const std::filesystem::path& output, std::string_view extension) {
  const std::string name = detail::to_utf8(output);
  if (!extension.empty() && lowercase_extension(output) != extension)
    throw Failure(fmt::format("{}: the name of this output must end in {}", name, extension));
  std::error_code missing;
  if (!std::filesystem::exists(output, missing)) return;
  const std::lock_guard lock(files_turn);
  for (const std::filesystem::path& file : protected_files) {
    if (std::filesystem::equivalent(output, file, missing))
      throw Failure(fmt::format("{}: that is the input {}, which is never changed", name,
                                detail::to_utf8(file)));
  }
}

void write_output(const std::filesystem::path& path, std::string_view bytes) {
  require_free(path);
  const HeldSignals held;
  try {
    detail::write_file(path, bytes);
  } catch (const detail::Refusal& cause) {
    throw Failure(detail::to_utf8(path) + ": " + cause.what());
  }
}

void write_model(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code failed;  // Writing the file will say why.
  std::filesystem::create_directories(path.parent_path(), failed);
  write_output(path, bytes);
}

void write_and_say(const std::string& file, std::string_view bytes, bool json) {
  write_output(detail::from_utf8(file), bytes);
  if (!json) write_line(stdout, "Wrote " + detail::printable(file));
}

}  // namespace rigor::cli
