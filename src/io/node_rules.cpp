#include "node_rules.hpp"

#include "rigor/base/detail/names.hpp"

namespace rigor::detail {

void apply_rules(Document& document, const LoadOptions& options) {
  for (doc::Node& node : document.nodes) node.rule = options.rule.value_or(node.rule);
  for (const auto& [pattern, rule] : options.node_rules) {
    bool is_used = false;
    for (doc::Node& node : document.nodes) {
      if (!fits_pattern(node.name, pattern)) continue;
      node.rule = rule;
      is_used = true;
    }
    if (is_used) continue;
    document.warnings.push_back(
        {.kind = WarningKind::transform,
         .cause = "no node's name fits '" + pattern + "', so its rule is not used"});
  }
}

}  // namespace rigor::detail
