/// Transforms, the four scale rules, decomposition and interpolation.
///
/// Points are row vectors, and `mul(a, b)` applies `a`, then `b`. Angles are radians.
/// Opt-in extras: <rigor/math/glm.hpp>, <rigor/math/eigen.hpp> and <rigor/math/print.hpp>.
#pragma once

#include "rigor/math/affine.hpp"
#include "rigor/math/blend.hpp"
#include "rigor/math/cast.hpp"
#include "rigor/math/decompose.hpp"
#include "rigor/math/dual_quat.hpp"
#include "rigor/math/euler.hpp"
#include "rigor/math/hierarchy.hpp"
#include "rigor/math/interpolate.hpp"
#include "rigor/math/mat3.hpp"
#include "rigor/math/narrow.hpp"
#include "rigor/math/quat.hpp"
#include "rigor/math/rules.hpp"
#include "rigor/math/scalar.hpp"
#include "rigor/math/vec3.hpp"
#include "rigor/math/vq.hpp"
#include "rigor/math/vqm.hpp"
#include "rigor/math/vqs.hpp"
#include "rigor/math/vqv.hpp"
#include "rigor/math/widen.hpp"
