/// What is gathered while a crowd loads. Each crowd has an instance of the module to itself, so
/// there is one rig here, and nothing is ever freed.
#pragma once

#include "native/host.hpp"
#include "native/one_skin.hpp"
#include "rigor/runtime/motions.hpp"

namespace rigor::web {

struct Setup {
  std::vector<std::byte> input;  ///< What the next call reads: a file, or a name.
  std::optional<Rig> rig;
  std::optional<OneSkin> merged;
  std::optional<Workspace> workspace;
  std::vector<Clip> clips;        ///< The rig's, and then those of other files.
  std::vector<Channel> channels;  ///< Likewise.

  MotionSetOptions options;
  std::vector<std::vector<std::byte>> names;  ///< Of the blend spaces.
  std::vector<std::vector<float>> masks;      ///< Of the layers.
};

inline Setup* setup = nullptr;

template <class T>
T or_fail(Result<T> result) {
  if (!result) fail(result.error().message.c_str());
  return *std::move(result);
}

}  // namespace rigor::web
