#pragma once

#include <gtest/gtest.h>

#include <filesystem>

namespace rigor::test {

/// The folder of real models and other programs' results, beside the checkout. It is optional.
inline std::filesystem::path shared_folder() {
  return std::filesystem::path(RIGOR_SOURCE_DIR).parent_path() / "shared";
}

}  // namespace rigor::test

#define SKIP_WITHOUT_SHARED()                                               \
  if (!std::filesystem::exists(rigor::test::shared_folder() / "reference")) \
  GTEST_SKIP() << "needs the reference data in ../shared"
