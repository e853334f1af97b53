/// The handles of the runtime, and the conversions that several of their files need.
#pragma once

#include <algorithm>
#include <cstring>

#include "handle.hpp"
#include "rigor/runtime.hpp"

namespace rigor::c {

inline constexpr std::size_t most_layers = 16;

/// How many characters go to the runtime at a time.
inline constexpr std::size_t batch_size = 16;

}  // namespace rigor::c

struct rigor_rig : rigor::c::Handle {
  static constexpr auto own_kind = rigor::c::Kind::rig;
  std::optional<rigor::Rig> rig{};
};

namespace rigor::c {

/// A handle that was made from a rig, and works with that rig's skeleton alone.
struct OfRig : Handle {
  OfRig(Kind own_kind, const rigor_allocator& allocator) : Handle(own_kind, allocator) {}
  const Rig* rig = nullptr;
};

}  // namespace rigor::c

struct rigor_workspace : rigor::c::OfRig {
  static constexpr auto own_kind = rigor::c::Kind::workspace;
  std::optional<rigor::Workspace> workspace{};
  std::pmr::vector<rigor::Affinef> world{&memory};
  std::pmr::vector<rigor::Layer> layers{&memory};  ///< Of a batch of characters.
  /// Stands in for a batch of the caller's palettes, where those are not aligned.
  std::pmr::vector<rigor::Float4x4> palettes{&memory};
};

struct rigor_pose : rigor::c::OfRig {
  static constexpr auto own_kind = rigor::c::Kind::pose;
  rigor::Pose pose{0, &memory};
};

struct rigor_motions : rigor::c::OfRig {
  static constexpr auto own_kind = rigor::c::Kind::motions;
  std::optional<rigor::MotionSet> motions{};
};

struct rigor_player : rigor::c::OfRig {
  static constexpr auto own_kind = rigor::c::Kind::player;
  std::optional<rigor::Player> player{};
};

namespace rigor::c {

inline const Rig& rig_of(const rigor_rig* rig) { return *checked(rig, "rig").rig; }

/// `create`, for a handle that belongs to `rig`, which `source` keeps alive.
template <class Own, class Fill>
void create_from(const Handle& source, const Rig& rig, Own** result, const Fill& fill) {
  create(source.memory.allocator(), result, [&](Own& own) {
    own.keep(source);
    own.rig = &rig;
    fill(own);
  });
}

/// Checks a handle, and that it has the skeleton of the workspace, which is checked too.
template <class Own>
Own& checked_with(Own* handle, const char* name, const rigor_workspace* workspace) {
  const Rig& rig = *checked(workspace, "workspace").rig;
  const Rig& own = *checked(handle, name).rig;
  if (&own != &rig && &own.skeleton().rest_pose() != &rig.skeleton().rest_pose())
    refuse(name + std::string(" and the workspace were made from different rigs"));
  return *handle;
}

template <class Number>
Vec3<Number> to_vec3(const Number* xyz, const char* name) {
  return {moderate(xyz[0], name), moderate(xyz[1], name), moderate(xyz[2], name)};
}

template <class Number>
Quat<Number> to_rotation(const Number* xyzw, const char* name) {
  const auto [x, y, z] = to_vec3(xyzw, name);
  const Quat<Number> rotation{x, y, z, moderate(xyzw[3], name)};
  if (dot(rotation, rotation) == 0) refuse(name + std::string(" is zero: no turn is 0, 0, 0, 1"));
  return normalize(rotation);
}

inline rigor_place to_c(const VQd& place) {
  const auto& [q, t] = place;
  return {{q.x, q.y, q.z, q.w}, {t.x, t.y, t.z}};
}

/// Writes the first of `count` results that fit, as `result_at` gives each.
template <class Element, class ResultAt>
void write_list(std::size_t count, const ResultAt& result_at, Element* list, std::size_t capacity,
                std::size_t* written, const char* name) {
  pointee(written, "count") = count;
  const std::span<Element> room = array_at(list, std::min(count, capacity), name);
  for (std::size_t i = 0; i < room.size(); ++i) room[i] = result_at(i);
  require_capacity(capacity, count, name);
}

inline bool is_aligned(const float* palette) {
  return reinterpret_cast<std::uintptr_t>(palette) % alignof(Float4x4) == 0;
}

/// Where the palettes of some characters go.
struct PaletteRequest {
  rigor_workspace& workspace;
  std::uint32_t skin;
  rigor_palette_format format;
  float* palettes;
  std::size_t capacity;

  /// Calls `fill(skin, first, count, entries)` for each batch, with a span of the format's type.
  template <class Fill>
  void write(std::size_t characters, const Fill& fill) const {
    switch (format) {
      case RIGOR_PALETTE_3X4: return write_as<Float3x4>(characters, fill);
      case RIGOR_PALETTE_4X4: return write_as<Float4x4>(characters, fill);
      case RIGOR_PALETTE_DUAL_QUAT: return write_as<DualQuatf>(characters, fill);
      default: refuse("format is not one of the RIGOR_PALETTE values");
    }
  }

 private:
  template <class Entry, class Fill>
  void write_as(std::size_t characters, const Fill& fill) const {
    const Skin& own = element(workspace.rig->skins(), skin, "skin");
    const std::size_t floats = own.size() * format;
    buffer_at(palettes, capacity, characters * floats, "the palette");
    for (std::size_t first = 0; first < characters; first += batch_size) {
      const std::size_t count = std::min(batch_size, characters - first);
      float* const to = palettes + first * floats;
      void* const room = is_aligned(to) ? static_cast<void*>(to) : workspace.palettes.data();
      fill(own, first, count, std::span(static_cast<Entry*>(room), count * own.size()));
      if (room != to && floats > 0) std::memcpy(to, room, count * floats * sizeof(float));
    }
  }
};

}  // namespace rigor::c
