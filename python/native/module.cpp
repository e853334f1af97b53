#include "bindings.hpp"
#include "rigor/runtime/target.hpp"

PYBIND11_MODULE(_native, module) {
  using namespace rigor::python;
  module.attr("version") = RIGOR_VERSION;
  module.def("simd_target", &rigor::simd_target,
             "The instruction set that float32 kernels use on this CPU, such as 'AVX2'.");

  static const py::handle error = PyErr_NewExceptionWithDoc(
      "rigor.Error", "Data that rigor refuses. The message names the place and the cause.",
      PyExc_ValueError, nullptr);
  module.attr("Error") = error;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const rigor::detail::Refusal& refusal) {
      PyErr_SetObject(error.ptr(), text(refusal.what()).ptr());
    }
  });

  bind_kernels(module);
  bind_skeletons(module);
  bind_assets(module);
  bind_pictures(module);
}
