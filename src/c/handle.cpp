#include "handle.hpp"

#include <algorithm>

namespace rigor::c {
namespace {

std::size_t rounded_up(std::size_t size) {
  return (size + alignof(void*) - 1) & ~(alignof(void*) - 1);
}

}  // namespace

CallersMemory::~CallersMemory() {
  while (ring_.after != &ring_) release(*ring_.after);
}

void* CallersMemory::do_allocate(std::size_t size, std::size_t alignment) {
  const std::size_t whole = rounded_up(size) + sizeof(Record);
  alignment = std::max(alignment, alignof(Record));
  void* const block =
      whole > size ? allocator_.allocate(allocator_.user, whole, alignment) : nullptr;
  if (block == nullptr) throw std::bad_alloc();
  auto* const record = new (static_cast<std::byte*>(block) + rounded_up(size))
      Record{&ring_, ring_.after, block, whole, alignment};
  record->before->after = record->after->before = record;
  return block;
}

void CallersMemory::do_deallocate(void* block, std::size_t size, std::size_t /*alignment*/) {
  release(*reinterpret_cast<Record*>(static_cast<std::byte*>(block) + rounded_up(size)));
}

void CallersMemory::release(Record& record) {
  record.before->after = record.after;
  record.after->before = record.before;
  allocator_.release(allocator_.user, record.block, record.size, record.alignment);
}

rigor_allocator allocator_from(const rigor_allocator* given) {
  if (given == nullptr) {
    return {[](void* /*user*/, std::size_t size, std::size_t alignment) {
              return operator new (size, std::align_val_t{alignment}, std::nothrow);
            },
            [](void* /*user*/, void* block, std::size_t /*size*/, std::size_t alignment) {
              operator delete (block, std::align_val_t{alignment});
            },
            nullptr};
  }
  if (given->allocate == nullptr || given->release == nullptr)
    refuse("the allocator needs both of its functions");
  return *given;
}

void release(const Handle* handle) {
  if (handle == nullptr || --handle->owners > 0) return;
  const std::array<const Handle*, 2> sources = handle->sources;
  handle->destroy(handle);
  for (const Handle* source : sources) release(source);
}

}  // namespace rigor::c
