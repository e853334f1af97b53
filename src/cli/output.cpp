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

namespace rigor::cli {
namespace {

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

void print_error(std::string_view message) {
  print({.verdict = Verdict::refused, .warnings = {"error: " + detail::printable(message)}});
}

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
  if (!json) print({.lines = {"Wrote " + detail::printable(file)}});
}

}  // namespace rigor::cli
