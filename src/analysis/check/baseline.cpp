#include "rigor/analysis/baseline.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "check/scale_findings.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/io/detail/text.hpp"

namespace rigor {
namespace detail {
namespace {

using BaselineJson = nlohmann::ordered_json;

constexpr int baseline_version = 1;

/// A path has at most this many names, so that a deep chain does not make the file huge.
constexpr int longest_path = 16;

/// An entry of a kind that starts so accepts the losses of the kind that follows.
constexpr std::string_view loss_prefix = "lost_";

/// Four digits are finer than any margin, and keep the last bits of a float out of the file.
double to_four_digits(double value) {
  if (!(value > 0)) return 0;
  const double scale = std::pow(10, 3 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

class FindingNamer {
 public:
  explicit FindingNamer(const Asset& asset) : asset_(asset) {
    for (const Joint& joint : asset.skeleton.joints()) ++counts_[joint.name];
  }

  [[nodiscard]] AcceptedFinding operator()(const Finding& finding) const {
    AcceptedFinding entry{.kind = std::string(kind_of(finding)),
                          .share = to_four_digits(finding.share),
                          .axis_error = to_four_digits(finding.axis_error)};
    for (const Engine engine : finding.engines) entry.engines.emplace_back(to_string(engine));
    std::ranges::sort(entry.engines);
    if (!finding.trouble) {
      const auto [scaled, turned] = cause_key(asset_.skeleton, finding.scaled, finding.turned);
      entry.scaled = name_of_node(scaled);
      if (turned != scaled) entry.turned = name_of_node(turned);
    } else if (finding.trouble->kind == NoteKind::late_clip) {
      for (const std::size_t clip : finding.clips) {
        entry.clips.push_back(valid_utf8(asset_.clip_info[clip].name));
      }
      std::ranges::sort(entry.clips);
    } else if (finding.share == 0) {
      entry.count = std::max(finding.trouble->amount, static_cast<double>(finding.trouble->nodes));
    }
    return entry;
  }

 private:
  [[nodiscard]] std::string name_of_node(std::uint32_t node) const {
    const std::span<const Joint> joints = asset_.skeleton.joints();
    const auto is_unique = [&](std::uint32_t one) {
      return !joints[one].name.empty() && counts_.at(joints[one].name) == 1;
    };
    std::string path = joints[node].name;
    for (int names = 1; names < longest_path && !is_unique(node); ++names) {
      const std::optional<std::uint32_t> parent = parent_of(asset_.skeleton, node);
      path.insert(0, (parent ? joints[*parent].name : "") + '/');
      if (!parent) break;
      node = *parent;
    }
    return valid_utf8(path);
  }

  const Asset& asset_;
  std::unordered_map<std::string_view, std::size_t> counts_;
};

auto identity_of(const AcceptedFinding& entry) {
  return std::tuple(entry.kind, entry.scaled, entry.turned);
}

bool is_no_worse(const AcceptedFinding& now, const AcceptedFinding& before, double tolerance) {
  const auto holds = [&](double value, double was) {
    return value <= std::max(was * 1.02, was + tolerance / 10);
  };
  // A scale rule stands for engines, so a finding that was accepted for engines is for it too.
  const auto is_rule = [](const std::string& name) { return parse_scale_rule(name).has_value(); };
  std::vector<std::string> engines = now.engines;
  if (std::ranges::none_of(before.engines, is_rule)) std::erase_if(engines, is_rule);
  return holds(now.share, before.share) && holds(now.axis_error, before.axis_error) &&
         now.count <= before.count && std::ranges::includes(before.engines, engines) &&
         std::ranges::includes(before.clips, now.clips);
}

/// Whether some vertex has a weight after its fourth that is heavier than one of those.
bool has_unsorted_weights(const Mesh& mesh) {
  for (std::size_t set = 1; mesh.skin && set < mesh.influences->size(); ++set) {
    for (std::size_t vertex = 0; vertex < mesh.positions->size(); ++vertex) {
      if (std::ranges::max((*mesh.influences)[set][vertex].weights) >
          std::ranges::min((*mesh.influences)[0][vertex].weights))
        return true;
    }
  }
  return false;
}

/// The finding as the writer of a baseline of revision 1 would have seen it, if at all. Unless
/// engines were named, it judged only scale rules. It took Unity to keep the heaviest weights.
std::optional<Finding> in_first_revision(Finding finding, const Asset& asset,
                                         const CheckReport& report) {
  if (!finding.trouble) return finding;
  const bool names_none =
      std::ranges::equal(report.engines, named_engines, {}, &EngineResult::engine);
  if (names_none || finding.trouble->kind > NoteKind::layered_clips) return std::nullopt;
  if (finding.trouble->kind == NoteKind::weight_count &&
      std::ranges::any_of(asset.meshes, has_unsorted_weights))
    std::erase(finding.engines, Engine::unity);
  return finding.engines.empty() ? std::nullopt : std::optional(std::move(finding));
}

/// A member of an object. One that is absent is `otherwise`, or is refused if that is empty.
template <class Value>
Value member_of(const BaselineJson& object, const std::string& name, const char* type,
                std::optional<Value> otherwise = {}) {
  if (otherwise && object.is_object() && !object.contains(name)) return *otherwise;
  try {
    return object.at(name).get<Value>();
  } catch (const BaselineJson::exception&) {
    throw Refusal("is not a baseline: its member \"" + name + "\" must be " + type);
  }
}

AcceptedFinding read_entry(const BaselineJson& json) {
  using Names = std::vector<std::string>;
  const auto text = [&](const char* name) {
    return member_of<std::string>(json, name, "text", "");
  };
  const auto names = [&](const char* name) {
    return member_of<Names>(json, name, "a list of names", Names{});
  };
  const auto number = [&](const char* name) {
    return member_of<double>(json, name, "a number", 0);
  };
  AcceptedFinding entry{member_of<std::string>(json, "kind", "text"),
                        text("scaled"),
                        text("turned"),
                        names("engines"),
                        names("clips"),
                        number("share"),
                        number("axis_error"),
                        number("count")};
  std::ranges::sort(entry.engines);
  std::ranges::sort(entry.clips);
  return entry;
}

BaselineJson write_entry(const AcceptedFinding& entry) {
  BaselineJson json{{"kind", entry.kind}};
  if (!entry.scaled.empty()) json["scaled"] = entry.scaled;
  if (!entry.turned.empty()) json["turned"] = entry.turned;
  json["engines"] = entry.engines;
  if (!entry.clips.empty()) json["clips"] = entry.clips;
  if (entry.share > 0) json["share"] = entry.share;
  if (entry.axis_error > 0) json["axis_error"] = entry.axis_error;
  if (entry.count > 0) json["count"] = std::llround(entry.count);
  return json;
}

}  // namespace
}  // namespace detail

void record_findings(Baseline& baseline, const std::string& file, const Asset& asset,
                     const CheckReport& report) {
  const std::string key = detail::valid_utf8(file);
  baseline.files.erase(key);
  if (report.findings.empty() && report.lost.empty()) return;
  std::vector<AcceptedFinding>& entries = baseline.files[key];
  const detail::FindingNamer name(asset);
  for (const Finding& finding : report.findings) entries.push_back(name(finding));
  for (const WarningKind kind : report.lost)
    entries.push_back({std::string(detail::loss_prefix).append(to_string(kind))});
  std::ranges::stable_sort(entries, {}, detail::identity_of);
}

std::size_t accept_findings(const Baseline& baseline, const std::string& file, const Asset& asset,
                            CheckReport& report) {
  const bool is_first_revision = baseline.revision < 2;
  const auto found = baseline.files.find(detail::valid_utf8(file));

  // Nameless or equally named nodes can give several findings one identity. Both lists have the
  // worst first, and each entry accepts one finding.
  std::multimap<decltype(detail::identity_of({})), const AcceptedFinding*> unused;
  if (found != baseline.files.end()) {
    for (const AcceptedFinding& entry : found->second)
      unused.emplace(detail::identity_of(entry), &entry);
  }
  report.newer_than_baseline = is_first_revision ? std::exchange(report.lost, {}).size() : 0;
  const detail::FindingNamer name(asset);
  for (Finding& finding : report.findings) {
    const std::optional<Finding> known =
        is_first_revision ? detail::in_first_revision(finding, asset, report) : finding;
    const AcceptedFinding now = name(known.value_or(finding));
    const auto [first, end] = unused.equal_range(detail::identity_of(now));
    const auto match = std::find_if(first, end, [&](const auto& entry) {
      return detail::is_no_worse(now, *entry.second, report.tolerance);
    });
    finding.accepted = match != end || !known;
    if (match == end && !known) ++report.newer_than_baseline;
    if (first != end) unused.erase(match != end ? match : first);
  }
  std::erase_if(report.lost, [&](WarningKind kind) {
    return unused.erase({std::string(detail::loss_prefix).append(to_string(kind)), "", ""}) > 0;
  });
  return unused.size();
}

std::string to_json(const Baseline& baseline) {
  using detail::BaselineJson;
  BaselineJson files = BaselineJson::array();
  for (const auto& [file, entries] : baseline.files) {
    BaselineJson findings = BaselineJson::array();
    for (const AcceptedFinding& entry : entries) findings.push_back(detail::write_entry(entry));
    files.push_back({{"file", file}, {"findings", std::move(findings)}});
  }
  const BaselineJson json{{"rigor_baseline", detail::baseline_version},
                          {"revision", baseline.revision},
                          {"files", std::move(files)}};
  return json.dump(2, ' ', false, BaselineJson::error_handler_t::replace) + '\n';
}

Result<Baseline> parse_baseline(std::string_view json) {
  using detail::BaselineJson;
  try {
    const BaselineJson root = BaselineJson::parse(json);
    if (!root.is_object() || !root.contains("rigor_baseline")) {
      return Error{"is not a baseline: it has no \"rigor_baseline\" member"};
    }
    const double version = detail::member_of<double>(root, "rigor_baseline", "a number");
    if (version != detail::baseline_version) {
      return Error{"is a baseline of version " + root.at("rigor_baseline").dump() +
                       ", and this rigor reads version " + std::to_string(detail::baseline_version),
                   ErrorKind::unsupported};
    }
    Baseline baseline{.revision = detail::member_of<int>(root, "revision", "a number", 1)};
    using List = BaselineJson::array_t;
    for (const BaselineJson& file : detail::member_of<List>(root, "files", "a list")) {
      std::vector<AcceptedFinding>& entries =
          baseline.files[detail::member_of<std::string>(file, "file", "text")];
      for (const BaselineJson& entry : detail::member_of<List>(file, "findings", "a list")) {
        entries.push_back(detail::read_entry(entry));
      }
    }
    return baseline;
  } catch (const detail::Refusal& refusal) {
    return refusal.error;
  } catch (const BaselineJson::exception& error) {
    // The library's message starts with its own code for the error, in brackets.
    const std::string_view cause = error.what();
    return Error{"is not a baseline: " + std::string(cause.substr(cause.find("] ") + 2))};
  }
}

}  // namespace rigor
