/// Every result as text for people and as JSON for programs, with what to do about it. The command,
/// Python and the C API all get their words here.
#pragma once

#include <filesystem>

#include "rigor/analysis.hpp"

namespace rigor {

/// Each is also the command's exit status.
enum class Verdict : std::uint8_t { passed, failed, refused };

struct Report {
  Verdict verdict = Verdict::passed;
  /// The verdict first, and then what to do. Names from files cannot control a terminal from here.
  std::vector<std::string> lines{};
  std::vector<std::string> warnings{};  ///< Likewise, with losses first. An error is one of them.
  std::string json{};                   ///< One document, which docs/command.md describes.
};

struct ReportOptions {
  bool verbose = false;    ///< Lists every clip, warning and note, and adds what programmers ask.
  std::string fix{};       ///< For a check: a command that mends its findings.
  std::size_t mended = 0;  ///< For a check: what `accept_findings` returned.
};

/// What a file holds.
[[nodiscard]] Report report_of(const Asset& asset, const ReportOptions& options = {});
/// Its world transforms at some moments. Refuses a pose that overflows.
Result<Report> report_of(const Asset& asset, std::span<const Moment> moments,
                         const ReportOptions& options = {});

[[nodiscard]] Report report_of(const Asset& asset, const CheckReport& checked,
                               const ReportOptions& options = {});
[[nodiscard]] Report report_of(const Asset& source, const Asset& other,
                               const CompareReport& compared, const ReportOptions& options = {});

/// `output` is the name that the file is saved under.
[[nodiscard]] Report report_of(const std::filesystem::path& input,
                               const std::filesystem::path& output, const Baked& baked,
                               const ReportOptions& options = {});
[[nodiscard]] Report report_of(const std::filesystem::path& output, const Exported& exported,
                               const ReportOptions& options = {});
[[nodiscard]] Report report_of(const std::filesystem::path& output, const ExportedRig& exported,
                               const ReportOptions& options = {});

/// A file that was refused.
[[nodiscard]] Report report_of(const std::filesystem::path& file, const Error& error);

/// The checks or bakes of many files, in order, with the worst verdict.
[[nodiscard]] Report combine(std::span<const Report> reports);

}  // namespace rigor
