#include "boundary.hpp"

#include <array>
#include <cstdio>
#include <exception>
#include <new>

namespace rigor::c {
namespace {

/// Of a fixed size, since the failure may be that there is no memory.
thread_local std::array<char, 2048> last_message{};

rigor_status keep_message(const char* function, const char* message, rigor_status status) {
  std::snprintf(last_message.data(), last_message.size(), "%s: %s", function, message);
  return status;
}

}  // namespace

void refuse(const std::string& message, rigor_status status) { throw Refusal{status, message}; }

void refuse(const Error& error) {
  constexpr std::array by_kind{RIGOR_INVALID, RIGOR_UNSUPPORTED, RIGOR_LIMIT, RIGOR_FILE_ACCESS};
  refuse(error.message, by_kind.at(static_cast<std::size_t>(error.kind)));
}

rigor_status report_exception(const char* function) noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return keep_message(function, refusal.message.c_str(), refusal.status);
  } catch (const std::bad_alloc&) {
    return keep_message(function, "there is not enough memory", RIGOR_LIMIT);
  } catch (const std::exception& error) {
    return keep_message(function, error.what(), RIGOR_INVALID);
  } catch (...) {
    return keep_message(function, "a callback threw an exception", RIGOR_INVALID);
  }
}

std::uint32_t index_below(std::uint32_t index, std::size_t count, const char* name) {
  if (index >= count)
    refuse(name + (" is " + std::to_string(index)) + ", but must be under " +
           std::to_string(count));
  return index;
}

void require_capacity(std::size_t capacity, std::size_t needed, const char* name) {
  if (capacity >= needed) return;
  refuse(name + (" has room for " + std::to_string(capacity)) + ", but needs " +
             std::to_string(needed),
         RIGOR_SHORT_BUFFER);
}

void require_between(double number, double least, double most, const char* name) {
  if (number >= least && number <= most) return;
  std::array<char, 96> text{};
  std::snprintf(text.data(), text.size(), " is %g, but must be from %g to %g", number, least, most);
  refuse(name + std::string(text.data()));
}

}  // namespace rigor::c

const char* rigor_error_message() { return rigor::c::last_message.data(); }
const char* rigor_version() { return RIGOR_VERSION; }
