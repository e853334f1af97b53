#include "rigor/runtime/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/target.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

std::int64_t running_target() { return HWY_TARGET; }

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {
HWY_EXPORT(running_target);
}

std::string_view rigor::simd_target() {
  using namespace detail;
  return hwy::TargetName(HWY_DYNAMIC_DISPATCH(running_target)());
}
#endif
