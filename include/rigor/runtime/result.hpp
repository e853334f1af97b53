#pragma once

#include <cassert>
#include <optional>
#include <string>
#include <utility>

namespace rigor {

/// Why something was refused.
struct Error {
  std::string message;  ///< For people: the place and the cause. The wording may change.
};

/// A value, or the error that stands in its place. Test it, then read it with `*` or `->`.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  [[nodiscard]] bool has_value() const { return value_.has_value(); }
  explicit operator bool() const { return has_value(); }

  const T& operator*() const& { return *operator->(); }
  T& operator*() & { return *operator->(); }
  T operator*() && { return std::move(*operator->()); }

  const T* operator->() const {
    assert(value_ && "this Result holds an error");
    return &*value_;
  }
  T* operator->() {
    assert(value_ && "this Result holds an error");
    return &*value_;
  }

  /// Its message is empty when there is a value.
  [[nodiscard]] const Error& error() const { return error_; }

 private:
  std::optional<T> value_;
  Error error_;
};

}  // namespace rigor
