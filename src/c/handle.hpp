/// What every handle has: its kind, its memory, and the handles that it keeps alive.
#pragma once

#include <array>
#include <atomic>
#include <memory_resource>

#include "boundary.hpp"

namespace rigor::c {

/// The caller's allocator. It remembers its blocks, and frees those that are left when it goes: the
/// runtime is built without exceptions, so it cleans nothing up when an allocation fails.
class CallersMemory final : public std::pmr::memory_resource {
 public:
  explicit CallersMemory(const rigor_allocator& allocator) : allocator_(allocator) {}
  CallersMemory(const CallersMemory&) = delete;
  CallersMemory& operator=(const CallersMemory&) = delete;
  ~CallersMemory() override;

  [[nodiscard]] const rigor_allocator& allocator() const { return allocator_; }

 private:
  /// It lies just after the bytes that were asked for.
  struct Record {
    Record* before;
    Record* after;
    void* block;
    std::size_t size;
    std::size_t alignment;
  };

  void* do_allocate(std::size_t size, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override;
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }
  void release(Record& record);

  rigor_allocator allocator_;
  Record ring_{&ring_, &ring_, nullptr, 0, 0};
};

/// The caller's, or the default for null.
rigor_allocator allocator_from(const rigor_allocator* given);

/// Languages that pass handles as plain pointers can mix them up, so each says what it is.
enum class Kind : std::uint32_t { rig = 0x52494701, workspace, pose, motions, player, report };

struct Handle {
  Handle(Kind own_kind, const rigor_allocator& allocator) : kind(own_kind), memory(allocator) {}

  /// It will live at least as long as this does.
  void keep(const Handle& source) {
    ++source.owners;
    sources[sources[0] == nullptr ? 0 : 1] = &source;
  }

  Kind kind;
  mutable std::atomic<std::size_t> owners = 1;
  std::array<const Handle*, 2> sources{};
  void (*destroy)(const Handle*) = nullptr;
  CallersMemory memory;
};

/// Gives up one owner's share of a handle, which may be null.
void release(const Handle* handle);

template <class Own>
Own& checked(Own* handle, const char* name) {
  if (pointee(handle, name).kind != Own::own_kind)
    refuse(name + std::string(" is a handle of another kind"));
  return *handle;
}

template <class Own>
void destroy(Own* handle) {
  if (handle != nullptr && handle->kind == Own::own_kind) release(handle);
}

/// Makes a handle, and has `fill` give it its contents.
template <class Own, class Fill>
void create(const rigor_allocator& allocator, Own** result, const Fill& fill) {
  void* const block = allocator.allocate(allocator.user, sizeof(Own), alignof(Own));
  if (block == nullptr) throw std::bad_alloc();
  Own* const handle = new (block) Own{{Own::own_kind, allocator}};
  handle->destroy = [](const Handle* base) {
    auto* const own = const_cast<Own*>(static_cast<const Own*>(base));
    const rigor_allocator from = own->memory.allocator();
    own->~Own();
    from.release(from.user, own, sizeof(Own), alignof(Own));
  };
  try {
    fill(*handle);
  } catch (...) {
    release(handle);
    throw;
  }
  *result = handle;
}

/// Where a new handle goes. It is null until the call has succeeded.
template <class Own>
Own** cleared(Own** result, const char* name) {
  pointee(result, name) = nullptr;
  return result;
}

}  // namespace rigor::c
