#pragma once

#include "cases.hpp"

namespace rigor::bench {

/// Adds the case of a skeleton that plays the subject's clip through a retargeter. It refers to
/// the subject.
void add_retarget_case(const Subject& subject, std::vector<Case>& cases);

}  // namespace rigor::bench
