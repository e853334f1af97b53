#include "support/clip_names.hpp"

#include "rigor/base/detail/names.hpp"

namespace rigor::edit {

Result<std::vector<bool>> choose_clips(std::span<const doc::Clip> clips,
                                       std::span<const std::string> patterns,
                                       const std::string& purpose) {
  std::vector<bool> chosen(clips.size());
  for (const std::string& pattern : patterns) {
    bool fits_any = false;
    for (std::size_t i = 0; i < clips.size(); ++i) {
      if (detail::fits_pattern(clips[i].name, pattern)) chosen[i] = fits_any = true;
    }
    if (fits_any) continue;
    constexpr std::size_t most_listed = 20;
    std::string cause = "no clip is called \"" + pattern + '"';
    cause += clips.empty() ? ": there are none" : "; there are";
    for (std::size_t i = 0; i < clips.size() && i < most_listed; ++i)
      cause += (i == 0 ? " \"" : ", \"") + clips[i].name + '"';
    if (clips.size() > most_listed)
      cause += " and " + std::to_string(clips.size() - most_listed) + " more";
    return error_at(purpose, cause);
  }
  return chosen;
}

}  // namespace rigor::edit
