#include "batch.hpp"
#include "output.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::cli {
namespace {

Baseline read_baseline(const std::string& file) {
  const std::filesystem::path path = detail::from_utf8(file);
  const Result<std::string> json =
      detail::catch_refusal(path, [&] { return detail::read_file(path); });
  if (!json) throw Failure(json.error().message + "; --write-baseline makes one");
  return or_fail(parse_baseline(*json), file);
}

/// A file's path from the baseline's folder, so that it is the same from any working directory and
/// on any system.
std::string name_in_baseline(const std::string& file, const std::string& baseline) {
  const auto full = [](const std::string& name) {
    const std::filesystem::path path = std::filesystem::absolute(detail::from_utf8(name));
    std::error_code missing;
    return std::filesystem::weakly_canonical(path.parent_path(), missing) / path.filename();
  };
  const std::u8string name =
      full(file).lexically_proximate(full(baseline).parent_path()).generic_u8string();
  return {name.begin(), name.end()};
}

class CheckRun {
 public:
  explicit CheckRun(const CheckArguments& arguments)
      : arguments_(arguments),
        inputs_(expand_folders(arguments.files)),
        reports_(inputs_.size()),
        entries_(inputs_.size(), {{}, Error{}}),
        rigs_(inputs_.size()),
        failed_(inputs_.size()),
        recorded_(inputs_.size()) {
    if (arguments.html) require_free(detail::from_utf8(*arguments.html), ".html");
    if (arguments.write_baseline)
      require_free(detail::from_utf8(*arguments.write_baseline), ".json");
    if (arguments.baseline) baseline_ = read_baseline(*arguments.baseline);
  }

  Verdict run() {
    for_each_file(inputs_.size(), "checking", [&](std::size_t i) { check_file(i); });
    for_each_file(inputs_.size(), "matching", [&](std::size_t i) { widen_fix(i); });
    const Verdict verdict = print(combine(reports_), arguments_.json);
    if (arguments_.html) write_and_say(*arguments_.html, draw_report(entries_), arguments_.json);
    if (arguments_.write_baseline) write_baseline(verdict);
    return verdict;
  }

 private:
  /// What is kept of a file with findings, since its fix may turn out to involve other files.
  struct Failed {
    CheckReport report;
    ReportOptions options;
  };

  void refuse(std::size_t i, const Error& error) {
    const std::filesystem::path path = detail::from_utf8(inputs_[i].file);
    if (arguments_.html) entries_[i] = {path, error};
    reports_[i] = report_of(path, error);
  }

  [[nodiscard]] std::string fix_for(std::size_t i, const CheckReport& report,
                                    std::span<const detail::RigOutline> others) const {
    return detail::fix_command(rigs_[i], report, others,
                               {arguments_.files, arguments_.load, arguments_.check});
  }

  void check_file(std::size_t i) {
    const std::string& file = inputs_[i].file;
    const Result<Asset> asset = load_input(inputs_[i], arguments_.load);
    if (!asset) return refuse(i, asset.error());
    Result<CheckReport> report = check(*asset, arguments_.check);
    if (!report) return refuse(i, report.error());

    if (arguments_.write_baseline) {
      const std::string name = name_in_baseline(file, *arguments_.write_baseline);
      record_findings(recorded_[i], name, *asset, *report);
      accept_findings(recorded_[i], name, *asset, *report);
    }
    ReportOptions options = arguments_.report;
    if (baseline_)
      options.mended = accept_findings(*baseline_, name_in_baseline(file, *arguments_.baseline),
                                       *asset, *report);
    rigs_[i] = detail::outline_of(file, *asset);
    options.fix = fix_for(i, *report, std::span(&rigs_[i], 1));
    describe(i, *asset, *report, options);
    if (!options.fix.empty() && inputs_.size() > 1) failed_[i] = {*std::move(report), options};
  }

  void describe(std::size_t i, const Asset& asset, const CheckReport& report,
                const ReportOptions& options) {
    if (arguments_.html) entries_[i] = {asset, report, options.fix, inputs_.size()};
    reports_[i] = report_of(asset, report, options);
  }

  /// Assets are not kept, so that memory follows the largest file. The few whose fix takes in other
  /// files are read again.
  void widen_fix(std::size_t i) {
    if (!failed_[i]) return;
    auto& [report, options] = *failed_[i];
    const std::string fix = fix_for(i, report, rigs_);
    if (fix == std::exchange(options.fix, fix)) return;
    const Result<Asset> asset = load_input(inputs_[i], arguments_.load);
    if (!asset) return refuse(i, asset.error());
    // A file that was replaced in between no longer fits its report.
    if (asset->skeleton.size() != rigs_[i].skeleton.size() ||
        asset->clips.size() != report.curves.size())
      return refuse(i, Error{inputs_[i].file + ": changed while it was checked"});
    describe(i, *asset, report, options);
  }

  void write_baseline(Verdict verdict) {
    if (verdict == Verdict::refused)
      return print_error(*arguments_.write_baseline +
                         ": not written, as a file could not be checked");
    Baseline all;
    for (Baseline& one : recorded_) all.files.merge(one.files);
    write_and_say(*arguments_.write_baseline, to_json(all), arguments_.json);
  }

  const CheckArguments& arguments_;
  std::vector<Input> inputs_;
  std::optional<Baseline> baseline_;
  // One of each for each input.
  std::vector<Report> reports_;
  std::vector<ReportEntry> entries_;
  std::vector<detail::RigOutline> rigs_;
  std::vector<std::optional<Failed>> failed_;
  std::vector<Baseline> recorded_;
};

}  // namespace

Verdict run_check(const CheckArguments& arguments) { return CheckRun(arguments).run(); }

}  // namespace rigor::cli
