/// Runs a kernel over arrays of any rank and any strides.

#include "kernel.hpp"

#include "bindings.hpp"

namespace rigor::python {
namespace {

struct Axis {
  std::size_t size = 1;
  std::vector<std::ptrdiff_t> strides;  ///< One for each operand.
};

/// Whether each element's numbers lie side by side, at an address that its C++ type allows.
bool holds_elements(const py::array& array, const Kind& kind) {
  const py::ssize_t last = array.ndim() - 1;
  auto offsets = reinterpret_cast<std::uintptr_t>(array.data());
  for (py::ssize_t i = 0; i < last; ++i) {
    if (array.shape(i) > 1) offsets |= static_cast<std::uintptr_t>(array.strides(i));
  }
  return offsets % kind.alignment == 0 &&
         (kind.width == 1 || array.strides(last) == array.itemsize());
}

void require_shape(const py::array& array, const Kind& kind, std::size_t scalar_size,
                   const py::array& like) {
  const py::ssize_t last = array.ndim() - 1;
  const bool fits = last >= 0 && array.ndim() == like.ndim() && array.dtype().kind() == 'f' &&
                    std::cmp_equal(array.itemsize(), scalar_size) &&
                    std::cmp_equal(array.shape(last), kind.width) &&
                    std::equal(like.shape(), like.shape() + last, array.shape());
  if (!fits) throw py::value_error("an operand is not an array of " + kind.name);
}

/// The axes of the operands' common shape, innermost first. Neighbours that step as one are merged,
/// so that runs are as long as they can be.
std::vector<Axis> merged_axes(const std::vector<py::array>& arrays) {
  std::vector<Axis> axes{{1, std::vector<std::ptrdiff_t>(arrays.size())}};
  for (py::ssize_t i = arrays[0].ndim() - 2; i >= 0; --i) {
    Axis outer{static_cast<std::size_t>(arrays[0].shape(i))};
    if (outer.size == 1) continue;
    Axis& inner = axes.back();
    bool continues = true;
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      outer.strides.push_back(arrays[k].strides(i));
      continues = continues && outer.strides[k] == inner.strides[k] * std::ptrdiff_t(inner.size);
    }
    if (inner.size == 1) {
      inner = std::move(outer);
    } else if (continues) {
      inner.size *= outer.size;
    } else {
      axes.push_back(std::move(outer));
    }
  }
  return axes;
}

/// `arrays` are the inputs and then the outputs, broadcast to one shape. Returns the flat index of
/// the first element that has no answer.
std::optional<std::size_t> run(const Kernel& kernel, std::vector<py::array> arrays) {
  const std::size_t inputs = kernel.inputs.size();
  if (arrays.size() != inputs + kernel.outputs.size()) throw py::value_error("wrong operand count");
  std::vector<Run> starts;
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    const Kind& kind = k < inputs ? kernel.inputs[k] : kernel.outputs[k - inputs];
    require_shape(arrays[k], kind, kernel.scalar_size, arrays[0]);
    if (arrays[k].size() > 0 && !holds_elements(arrays[k], kind)) {
      if (k >= inputs) throw py::value_error("an output must be a new array");
      arrays[k] = arrays[k].attr("copy")();
    }
    void* data = k < inputs ? const_cast<void*>(arrays[k].data()) : arrays[k].mutable_data();
    starts.push_back({static_cast<std::byte*>(data)});
  }
  const std::size_t total = static_cast<std::size_t>(arrays[0].size()) / kernel.inputs[0].width;
  const std::vector<Axis> axes = merged_axes(arrays);
  const std::size_t length = axes[0].size;

  const py::gil_scoped_release released;
  std::vector<Run> runs = starts;
  for (std::size_t done = 0; done < total; done += length) {
    for (std::size_t k = 0; k < runs.size(); ++k) runs[k] = {starts[k].first, axes[0].strides[k]};
    for (std::size_t a = 1, rest = done / length; a < axes.size(); rest /= axes[a++].size) {
      const auto index = static_cast<std::ptrdiff_t>(rest % axes[a].size);
      for (std::size_t k = 0; k < runs.size(); ++k) runs[k].first += index * axes[a].strides[k];
    }
    const std::size_t answered = kernel.loop(runs.data(), length);
    if (answered < length) return done + answered;
  }
  return std::nullopt;
}

}  // namespace

void bind_kernels(py::module_& module) {
  py::class_<Kernel>(module, "Kernel")
      .def_property_readonly("outputs",
                             [](const Kernel& kernel) {
                               py::list kinds;
                               for (const Kind& kind : kernel.outputs)
                                 kinds.append(py::make_tuple(kind.name, kind.width));
                               return kinds;
                             })
      .def("run", &run);
  module.attr("kernels") = py::cast(kernels(), py::return_value_policy::reference);
}

}  // namespace rigor::python
