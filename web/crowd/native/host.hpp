/// What the module asks of the JavaScript that runs it. src/runtime.ts is the other side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#define RIGOR_IMPORT(name) __attribute__((import_module("host"), import_name(#name)))
#define RIGOR_EXPORT(name) extern "C" __attribute__((export_name(#name)))

namespace rigor::web {

/// Throws an `Error` through the module, which cannot be used afterwards.
[[noreturn]] RIGOR_IMPORT(fail) void fail(const char* message);

RIGOR_IMPORT(event)
void tell_event(std::size_t player, const char* name, std::size_t name_size, const char* clip,
                std::size_t clip_size, std::uint32_t layer);

// These build one JavaScript object, member by member. In a list, keys are null.

enum class Shape : std::uint8_t { object, list, text, bytes, words, floats };

RIGOR_IMPORT(begin) void begin_value(const char* key, Shape shape);
RIGOR_IMPORT(end) void end_value();
RIGOR_IMPORT(number) void tell(const char* key, double value);
RIGOR_IMPORT(copy)
void tell_copy(const char* key, Shape shape, const void* data, std::size_t bytes);

inline void tell(const char* key, std::string_view text) {
  tell_copy(key, Shape::text, text.data(), text.size());
}

template <class Range>
void tell_array(const char* key, Shape shape, const Range& range) {
  tell_copy(key, shape, std::data(range), std::span(range).size_bytes());
}

/// A list with an object for each item, whose members `describe` tells.
template <class Items, class Describe>
void tell_objects(const char* key, const Items& items, Describe describe) {
  begin_value(key, Shape::list);
  for (const auto& item : items) {
    begin_value(nullptr, Shape::object);
    describe(item);
    end_value();
  }
  end_value();
}

}  // namespace rigor::web
