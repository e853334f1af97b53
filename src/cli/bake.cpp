#include <fmt/format.h>

#include <map>

#include "batch.hpp"
#include "output.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::cli {
namespace fs = std::filesystem;
namespace {

/// Where each input's bake goes. Throws a `Failure` before anything could be overwritten by
/// mistake.
std::vector<fs::path> output_paths(const std::vector<Input>& inputs, const std::string& output) {
  if (output.empty()) throw Failure("--output: needs the name of a file or a folder");
  const fs::path out = detail::from_utf8(output);
  std::error_code missing;
  const bool is_file = !fs::is_directory(out, missing) && is_model(out);
  if (is_file && lowercase_extension(out) != ".glb" && lowercase_extension(out) != ".vrm") {
    throw Failure(output + ": a bake is a GLB file, so its name ends in .glb");
  }
  if (is_file && inputs.size() > 1)
    throw Failure(output + ": several files need a folder to go to");

  std::map<fs::path, std::string> claims;
  std::vector<fs::path> paths;
  for (const Input& input : inputs) {
    const fs::path& path =
        paths.emplace_back(is_file ? out : (out / input.relative).replace_extension(".glb"));
    if (!input.error.empty()) continue;
    require_free(path);
    const auto [claim, is_free] = claims.try_emplace(
        fs::weakly_canonical(fs::absolute(path), missing), "the bake of " + input.file);
    if (!is_free) {
      throw Failure(fmt::format("{}: cannot be baked to {}: that is {}", input.file,
                                detail::to_utf8(path), claim->second));
    }
  }
  return paths;
}

Report save(const fs::path& input, const fs::path& output, const Result<Baked>& baked,
            const ReportOptions& options) {
  if (!baked) return report_of(input, baked.error());
  try {
    write_model(output, baked->glb);
  } catch (const Failure& failure) {
    return report_of(input, Error{failure.what()});
  }
  return report_of(input, output, *baked, options);
}

/// Each file is written as soon as it is baked, and only what there is to say about it is kept.
std::vector<Report> bake_files(const BakeArguments& arguments) {
  const std::vector<Input> inputs =
      expand_folders(arguments.files, detail::from_utf8(arguments.output));
  const std::vector<fs::path> paths = output_paths(inputs, arguments.output);

  std::vector<Report> reports;
  ProgressLine progress("baking");
  bake_each(
      inputs.size(), [&](std::size_t i) { return load_input(inputs[i], arguments.load); },
      [&](std::size_t i, const Result<Baked>& baked) {
        reports.push_back(
            save(detail::from_utf8(inputs[i].file), paths[i], baked, arguments.report));
        progress(static_cast<double>(i + 1) / static_cast<double>(inputs.size()));
      },
      arguments.bake);
  return reports;
}

}  // namespace

Verdict run_bake(const BakeArguments& arguments) {
  return print(combine(bake_files(arguments)), arguments.json);
}

}  // namespace rigor::cli
