#include "config.hpp"

#include <algorithm>
#include <iterator>

#include "commands.hpp"
#include "rigor/io/detail/files.hpp"
#include "settings.hpp"

namespace rigor::cli {
namespace {

/// Hands CLI11 the keys of a file, which all belong to one subcommand.
class CommandConfig : public CLI::ConfigTOML {
 public:
  CommandConfig(const CLI::App& command, const std::optional<std::string>& file,
                std::vector<std::string> path_keys)
      : command_(command), file_(file), path_keys_(std::move(path_keys)) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    if (!file_) throw Failure("--config goes after " + command_.get_name());
    const std::filesystem::path folder = detail::from_utf8(*file_).parent_path();
    std::vector<CLI::ConfigItem> settings;
    const std::string text(std::istreambuf_iterator<char>(input), {});
    for (auto& [section, key, values] : read_settings(text, *file_)) {
      CLI::ConfigItem item{{}, std::move(key), std::move(values)};
      if (!section.empty()) item.parents = {section};
      const CLI::Option& option = option_for(item);
      const bool is_off =
          option.get_expected_min() == 0 && item.inputs.size() == 1 && item.inputs[0] == "false";
      if (is_off || item.inputs.empty() || item.inputs == std::vector<std::string>{""}) continue;
      if (std::ranges::count(path_keys_, item.name) > 0) {
        for (std::string& path : item.inputs)
          path = detail::to_utf8(folder / detail::from_utf8(path));
      }
      item.parents = {command_.get_name()};
      item.name = option.get_single_name();
      if (std::ranges::count(settings, item.name, &CLI::ConfigItem::name) > 0)
        throw Failure(*file_ + ": the key \"" + item.name + "\" is given twice");
      settings.push_back(std::move(item));
    }
    return settings;
  }

 private:
  [[nodiscard]] const CLI::Option& option_for(const CLI::ConfigItem& item) const {
    const bool is_ours =
        item.parents.empty() || item.parents == std::vector<std::string>{command_.get_name()};
    for (const CLI::Option* option : command_.get_options()) {
      if (is_ours && option->get_configurable() &&
          CLI::detail::to_lower(option->get_single_name()) == item.name)
        return *option;
    }
    throw Failure(*file_ + ": \"" + item.fullname() + "\" is not a key of " + command_.get_name() +
                  ". The keys are the names that --help lists, without their dashes");
  }

  const CLI::App& command_;
  const std::optional<std::string>& file_;
  std::vector<std::string> path_keys_;
};

}  // namespace

void add_config(CLI::App& app, CLI::App& command, std::optional<std::string>& file,
                std::vector<std::string> path_keys) {
  // Only the top of a command line reads such a file, so the subcommand hands its name up.
  CLI::Option* const reader = app.set_config("--config")->group("");
  app.config_formatter(std::make_shared<CommandConfig>(command, file, std::move(path_keys)));
  const auto name_file = [&file, reader](const std::string& name) {
    if (file) throw Failure("--config may be given only once");
    reader->add_result(*(file = name));
  };
  command
      .add_option_function<std::string>(
          "--config", name_file,
          "Read the inputs and flags from a file; its paths start from there")
      ->type_name("FILE.toml")
      ->configurable(false)
      ->trigger_on_parse();
}

}  // namespace rigor::cli
