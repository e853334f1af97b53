/// The edge of the C API. Inside it, a bad argument is thrown as a `Refusal`. At it, every
/// exception becomes a status and a message.
#pragma once

#include <bit>
#include <span>
#include <string>

#include "rigor/base/result.hpp"
#include "rigor/rigor.h"

namespace rigor::c {

struct Refusal {
  rigor_status status;
  std::string message;
};

[[noreturn]] void refuse(const std::string& message, rigor_status status = RIGOR_BAD_ARGUMENT);
[[noreturn]] void refuse(const Error& error);

/// For a `catch` block: keeps the exception's message for this thread, and returns its status.
rigor_status report_exception(const char* function) noexcept;

/// Runs the body of the API's `function`.
template <class Body>
rigor_status guarded(const char* function, const Body& body) noexcept {
  try {
    body();
    return RIGOR_OK;
  } catch (...) {
    return report_exception(function);
  }
}

template <class T>
T value_of(Result<T> result) {
  if (!result) refuse(result.error());
  return *std::move(result);
}

// Each of these checks an argument, which the message calls `name`, and returns it.

template <class T>
T& pointee(T* pointer, const char* name) {
  if (pointer == nullptr) refuse(name + std::string(" is null"));
  return *pointer;
}

inline std::string_view text_at(const char* text, const char* name) { return &pointee(text, name); }

std::uint32_t index_below(std::uint32_t index, std::size_t count, const char* name);

template <class T>
const T& element(std::span<const T> elements, std::uint32_t index, const char* name) {
  return elements[index_below(index, elements.size(), name)];
}

/// It may be null if it is empty.
template <class T>
std::span<T> array_at(T* first, std::size_t count, const char* name) {
  return {count == 0 ? first : &pointee(first, name), count};
}

void require_capacity(std::size_t capacity, std::size_t needed, const char* name);

/// The first `needed` elements.
template <class T>
std::span<T> buffer_at(T* first, std::size_t capacity, std::size_t needed, const char* name) {
  require_capacity(capacity, needed, name);
  return array_at(first, needed, name);
}

/// No game needs more, and sums and products of such numbers stay finite.
inline constexpr double largest_number = 1e12;

void require_between(double number, double least, double most, const char* name);

template <class Number>
Number moderate(Number number, const char* name) {
  require_between(number, -largest_number, largest_number, name);
  return number;
}

inline float not_negative(float number, const char* name) {
  require_between(number, 0, largest_number, name);
  return number;
}

inline float share(float number, const char* name) {
  require_between(number, 0, 1, name);
  return number;
}

/// The index of the `kind` of thing that is called `name`, if there is one.
inline std::uint32_t found(std::optional<std::uint32_t> index, const char* kind, const char* name) {
  if (!index) refuse("no " + std::string(kind) + " is called '" + name + "'", RIGOR_NOT_FOUND);
  return *index;
}

inline rigor_text to_text(std::string_view text) {
  return {text.empty() ? "" : text.data(), text.size()};
}

}  // namespace rigor::c
