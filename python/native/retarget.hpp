/// A merge's cost as a tuple, which an edit and an export both give.
#pragma once

#include "bindings.hpp"
#include "rigor/edit/retarget.hpp"

namespace rigor::python {

/// In the order of `MergeCost` in `_retarget.py`.
py::tuple merge_fields(const edit::MergeCost& cost,
                       std::span<const edit::RetargetMeasure> measures = {});

void bind_retargeting(py::module_& module);

}  // namespace rigor::python
