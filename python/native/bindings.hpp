/// The extension is private to the package, whose Python half checks shapes and gives the names.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "rigor/base/warning.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::python {

namespace py = pybind11;

void bind_kernels(py::module_& module);
void bind_documents(py::module_& module);
void bind_skeletons(py::module_& module);
void bind_edits(py::module_& module);
void bind_assets(py::module_& module);
void bind_checks(py::module_& module);
void bind_packing(py::module_& module);
void bind_pictures(py::module_& module);

/// A refusal reaches Python as `rigor.Error`.
template <class T>
T unwrap(Result<T> result) {
  if (!result) throw detail::Refusal(result.error().message);
  return *std::move(result);
}

/// The value of `work()`, which touches no Python object.
template <class Work>
auto without_gil(Work work) {
  const py::gil_scoped_release released;
  return unwrap(work());
}

/// For bound functions that touch no Python object.
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// Text from a file, which need not be valid UTF-8.
inline py::str text(std::string_view bytes) {
  return py::bytes(bytes.data(), bytes.size()).attr("decode")("utf-8", "replace");
}

/// What `describe` gives for each item.
template <class Items, class Describe>
py::list list_of(const Items& items, Describe describe) {
  py::list list;
  for (const auto& item : items) list.append(describe(item));
  return list;
}

inline py::list texts(const std::vector<std::string>& lines) { return list_of(lines, text); }

/// A C-contiguous array. pybind11 copies only one that is not.
template <class T>
using Packed = py::array_t<T, py::array::c_style>;

}  // namespace rigor::python
