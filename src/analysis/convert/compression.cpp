#include "convert/compression.hpp"

#include <algorithm>

#include "convert/edits.hpp"

namespace rigor::detail {

std::vector<Engine> engines_for_compression(std::vector<Engine> named) {
  std::vector<Engine> readers;
  std::ranges::copy_if(named_engines, std::back_inserter(readers), reads_compressed);
  const auto unable = std::ranges::find_if_not(named, reads_compressed);
  if (unable == named.end()) return named.empty() ? readers : named;
  std::string names;
  for (const Engine engine : readers)
    names.append(names.empty() ? "" : ",").append(to_string(engine));
  throw Refusal(std::string(profile_of(*unable).title) +
                " cannot read a compressed file. Leave out --compress, or pass --for " + names);
}

doc::Precision precision_for(const Document& document, const Judge& judge, double budget) {
  return value_or_refuse(edit::choose_precision(
      document, {judge.goal().tolerance, smallest_moving_size(*judge.source()), budget}));
}

}  // namespace rigor::detail
