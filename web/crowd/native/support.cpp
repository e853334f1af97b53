/// Stands in for the parts of the C++ library that would bring in printf, the unwinder and tables
/// of digits. Nothing here catches, so each way to fail goes straight to the host.
#include <cstdlib>
#include <new>

#include "native/host.hpp"
#include "rigor/base/misuse.hpp"

// The linker then drops the text of every requirement.
void rigor::detail::report_misuse(const char* /*function*/, const char* /*message*/) {
  web::fail("the runtime was misused, which is a fault of rigor/three");
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<std::size_t>(alignment), size == 0 ? 1 : size) != 0)
    rigor::web::fail("there is not enough memory");
  return memory;
}

void* operator new(std::size_t size) {
  return operator new (size, std::align_val_t{__STDCPP_DEFAULT_NEW_ALIGNMENT__});
}

#define RIGOR_FROM_JAVASCRIPT(name)                                                        \
  __attribute__((import_module("Math"), import_name(#name))) double math_##name(double x); \
  extern "C" double name(double x) { return math_##name(x); }                              \
  extern "C" float name##f(float x) { return static_cast<float>(math_##name(x)); }

RIGOR_FROM_JAVASCRIPT(acos)
RIGOR_FROM_JAVASCRIPT(asin)
RIGOR_FROM_JAVASCRIPT(atan)
RIGOR_FROM_JAVASCRIPT(cos)
RIGOR_FROM_JAVASCRIPT(exp)
RIGOR_FROM_JAVASCRIPT(log)
RIGOR_FROM_JAVASCRIPT(sin)

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap asks for these names.
extern "C" {
/// The library throws only for a size that it cannot hold.
void* __wrap___cxa_allocate_exception(std::size_t /*size*/) {
  rigor::web::fail("there is not enough memory");
}
void __wrap___cxa_throw(void* /*exception*/, void* /*type*/, void* /*destroy*/) {
  __builtin_trap();
}
void __wrap___abort_message(const char* /*format*/, ...) { __builtin_trap(); }
void __wrap__ZSt9terminatev() { __builtin_trap(); }
void emscripten_notify_memory_growth(std::size_t /*memory*/) {}
}
// NOLINTEND(bugprone-reserved-identifier)
