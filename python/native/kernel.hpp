/// A function of `math`, wrapped as a loop over NumPy memory in the manner of a ufunc.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "rigor/math.hpp"

namespace rigor::python {

/// One operand's part of a run: elements that lie `stride` bytes apart. 0 repeats one element.
struct Run {
  std::byte* first = nullptr;
  std::ptrdiff_t stride = 0;

  template <class Element>
  [[nodiscard]] Element& at(std::size_t i) const {
    return *reinterpret_cast<Element*>(first + static_cast<std::ptrdiff_t>(i) * stride);
  }

  template <class Element>
  void set(std::size_t i, const Element& element) const {
    at<Element>(i) = element;
  }

  /// Python can see a VQ's padding.
  template <class T>
  void set(std::size_t i, const VQ<T>& vq) const {
    set(i, VQS<T>{vq.rotation, vq.translation, 0});
  }
};

/// Takes the inputs' runs and then the outputs'. Returns `count`, or the first element that has no
/// answer.
using Loop = std::function<std::size_t(const Run* runs, std::size_t count)>;

// clang-format off
template <class Element> inline constexpr const char* kind_name = "number";
template <class T> inline constexpr const char* kind_name<Vec3<T>> = "Vec3";
template <class T> inline constexpr const char* kind_name<Quat<T>> = "Quat";
template <class T> inline constexpr const char* kind_name<VQ<T>> = "VQ";
template <class T> inline constexpr const char* kind_name<DualQuat<T>> = "DualQuat";
template <class T> inline constexpr const char* kind_name<VQS<T>> = "VQS";
template <class T> inline constexpr const char* kind_name<VQV<T>> = "VQV";
template <class T> inline constexpr const char* kind_name<VQM<T>> = "VQM";
template <class T> inline constexpr const char* kind_name<Affine<T>> = "Affine";
template <class T> inline constexpr const char* kind_name<std::array<T, 16>> = "4x4";
// clang-format on

/// What one element of an operand is.
struct Kind {
  std::string name;       ///< Such as "VQS", "Vec3" or "number".
  std::size_t width = 0;  ///< In scalars.
  std::size_t alignment = 1;
};

struct Kernel {
  std::size_t scalar_size = 0;
  std::vector<Kind> inputs;
  std::vector<Kind> outputs;
  Loop loop;
};

/// Kernels by a signature such as "mul/softimage VQV VQV float32".
using Table = std::map<std::string, Kernel>;

const Table& kernels();

void add_shortcuts(Table& table);

}  // namespace rigor::python
