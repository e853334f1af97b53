#pragma once

#include "native/setup.hpp"

namespace rigor::web {

/// Tells the host all that it needs to draw a rig: the `RigInfo` of src/rig-info.ts.
void describe(Setup& loaded);

}  // namespace rigor::web
