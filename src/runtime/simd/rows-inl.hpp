/// One matrix across the lanes, as the three rows of a `Float3x4`: one register with AVX-512, two
/// with AVX2, three with SSE4 or NEON. A product takes the parent in registers and the child from
/// memory, where repeating a quad costs no shuffle.
///
/// Or several matrices side by side, one in each quad of three registers, which leaves no lane
/// idle. A product works within each quad, so the same functions serve both layouts.
#if defined(RIGOR_SIMD_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_ROWS_INL
#undef RIGOR_SIMD_ROWS_INL
#else
#define RIGOR_SIMD_ROWS_INL
#endif

#include "rigor/runtime/palette.hpp"
#include "simd/triples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

constexpr std::size_t vectors_for(std::size_t floats) { return (floats + lanes - 1) / lanes; }

template <std::size_t Floats>
struct Vectors {
  V part[vectors_for(Floats)];
};

/// Lanes past the twelfth float hold nothing that matters.
using Rows = Vectors<12>;

/// The vectors that `make` returns for each index, which it takes as a compile-time constant.
template <std::size_t Floats = 12, class Make, std::size_t... Index>
HWY_INLINE Vectors<Floats> make_parts(Make make, std::index_sequence<Index...> /*indices*/) {
  return {{make(std::integral_constant<std::size_t, Index>())...}};
}

template <std::size_t Floats = 12, class Make>
HWY_INLINE Vectors<Floats> make_parts(Make make) {
  return make_parts<Floats>(make, std::make_index_sequence<vectors_for(Floats)>());
}

/// Calls `visit` with each index as a compile-time constant, so that an array which it indexes can
/// live in registers.
template <std::size_t Count, class Visit>
HWY_INLINE void unrolled(Visit visit) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(visit);
    visit(std::integral_constant<std::size_t, Count - 1>());
  }
}

/// How many matrices fit side by side.
inline constexpr std::size_t quads_per_vector = lanes < 4 ? 1 : lanes / 4;

template <std::size_t Floats>
HWY_INLINE Vectors<Floats> operator*(const Vectors<Floats>& a, const Vectors<Floats>& b) {
  return make_parts<Floats>([&](std::size_t i) HWY_ATTR { return a.part[i] * b.part[i]; });
}

template <std::size_t Floats>
HWY_INLINE Vectors<Floats> mul_add(const Vectors<Floats>& a, const Vectors<Floats>& b,
                                   const Vectors<Floats>& c) {
  return make_parts<Floats>([&](std::size_t i)
                                HWY_ATTR { return mul_add(a.part[i], b.part[i], c.part[i]); });
}

template <std::size_t Floats = 12>
HWY_INLINE Vectors<Floats> rows_of(float value) {
  return make_parts<Floats>([&](std::size_t /*i*/) HWY_ATTR { return all(value); });
}

/// The same four floats in every row.
template <std::size_t Floats = 12>
HWY_INLINE Vectors<Floats> repeat_quad(const float* quad) {
  return make_parts<Floats>([&](std::size_t i)
                                HWY_ATTR { return hn::LoadDup128(d, quad + i * lanes % 4); });
}

/// Four floats for each matrix, repeated in each of its rows.
template <std::size_t Floats>
HWY_INLINE Vectors<Floats> repeat_own_quad(const float* quads) {
  if constexpr (Floats == 12) {
    return repeat_quad(quads);
  } else {
    return make_parts<Floats>([&](std::size_t /*i*/) HWY_ATTR { return hn::Load(d, quads); });
  }
}

/// Vector `i` of the rows, with each row filled by its own entry `Column`.
template <int Column, std::size_t Floats>
HWY_INLINE V spread(const Vectors<Floats>& rows, std::size_t i) {
  // As integers, because AMD's CPUs take three times as long over the shuffle of floats.
  const V part = rows.part[lanes == 1 ? i / 4 * 4 + Column : i];
  return hn::BitCast(d, hn::Broadcast<Column % lanes>(hn::BitCast(ints, part)));
}

/// The lanes of vector `i` that are the last entry of a row, which is a coordinate of the origin.
HWY_INLINE hn::Mask<Tag> origin_lanes(std::size_t i) {
  if constexpr (lanes == 16) {
    // Bits stay in a mask register, where GCC would compare again in each branch of a walk.
    static constexpr std::uint8_t bits[8] = {0x88, 0x88};
    return hn::LoadMaskBits(d, bits);
  }
  // GCC compares integers while it compiles, and floats only at run time.
  static constexpr std::int32_t columns[] = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  return hn::RebindMask(d, hn::LoadU(ints, columns + i * lanes % 4) == hn::Set(ints, 3));
}

/// Multiplies the last entry of each row by entry `Column` of that row of `factors`.
template <int Column, std::size_t Floats>
HWY_INLINE Vectors<Floats> scale_origin(const Vectors<Floats>& rows,
                                        const Vectors<Floats>& factors) {
  return make_parts<Floats>([&](std::size_t i) HWY_ATTR {
    return hn::IfThenElse(origin_lanes(i), rows.part[i] * spread<Column>(factors, i), rows.part[i]);
  });
}

/// The three rows of a child, each repeated in every row.
template <std::size_t Floats>
struct ChildRows {
  Vectors<Floats> x, y, z;
};

/// One child for all the matrices.
template <std::size_t Floats = 12>
HWY_INLINE ChildRows<Floats> load_child(const Float3x4& child) {
  return {repeat_quad<Floats>(child.rows[0].data()), repeat_quad<Floats>(child.rows[1].data()),
          repeat_quad<Floats>(child.rows[2].data())};
}

/// Vector `i` of the product that applies `child`, then `parent`. A row of it needs only that row
/// of the parent.
template <std::size_t Floats>
HWY_INLINE V concatenate(const ChildRows<Floats>& child, const Vectors<Floats>& parent,
                         std::size_t i) {
  V row = hn::IfThenElseZero(origin_lanes(i), parent.part[i]);
  row = mul_add(spread<0>(parent, i), child.x.part[i], row);
  row = mul_add(spread<1>(parent, i), child.y.part[i], row);
  return mul_add(spread<2>(parent, i), child.z.part[i], row);
}

template <std::size_t Floats>
HWY_INLINE Vectors<Floats> concatenate(const ChildRows<Floats>& child,
                                       const Vectors<Floats>& parent) {
  return make_parts<Floats>([&](std::size_t i) HWY_ATTR { return concatenate(child, parent, i); });
}

/// Two children of one parent. Going row by row, they share its shuffles and stay in registers.
template <std::size_t Floats>
HWY_INLINE void concatenate_both(const ChildRows<Floats>& a, const ChildRows<Floats>& b,
                                 const Vectors<Floats> parent, Vectors<Floats>& with_a,
                                 Vectors<Floats>& with_b) {
  unrolled<vectors_for(Floats)>([&](auto i) HWY_ATTR {
    with_a.part[i] = concatenate(a, parent, i);
    with_b.part[i] = concatenate(b, parent, i);
  });
}

/// Reads exactly twelve floats.
HWY_INLINE Rows load(const Float3x4& matrix) {
  const float* const from = matrix.rows[0].data();
  return make_parts([&](std::size_t i) HWY_ATTR {
    if constexpr (lanes == 16) return hn::MaskedLoad(hn::FirstN(d, 12), d, from);
    return (i + 1) * lanes <= 12 ? hn::LoadU(d, from + i * lanes) : hn::LoadDup128(d, from + 8);
  });
}

/// Writes the first `Floats` lanes of `v`, and nothing after them.
template <std::size_t Floats, class Width = Tag>
HWY_INLINE void store_first(hn::Vec<Width> v, float* to) {
  if constexpr (Floats >= hn::MaxLanes(Width())) {
    hn::StoreU(v, Width(), to);
  } else if constexpr (2 * Floats <= hn::MaxLanes(Width())) {
    store_first<Floats, hn::Half<Width>>(hn::LowerHalf(v), to);
  } else {
    hn::BlendedStore(v, hn::FirstN(Width(), Floats), Width(), to);
  }
}

/// Writes exactly `Floats` floats.
template <std::size_t Floats, std::size_t Part = 0>
HWY_INLINE void store_floats(const Vectors<Floats>& vectors, float* to) {
  if constexpr (Part < vectors_for(Floats)) {
    store_first<Floats - Part * lanes>(vectors.part[Part], to + Part * lanes);
    store_floats<Floats, Part + 1>(vectors, to);
  }
}

/// A line has room for whole vectors, whose stores reach a later load sooner than masked ones.
HWY_INLINE Rows load(const Line& line) {
  return make_parts([&](std::size_t i) HWY_ATTR { return hn::Load(d, &line.values[i * lanes]); });
}

HWY_INLINE void store(const Rows& rows, Line& line) {
  for (std::size_t i = 0; i < vectors_for(12); ++i)
    hn::Store(rows.part[i], d, &line.values[i * lanes]);
}

/// Vector `Part` of the matrix's four columns, each of `Height` floats, one after another. A fourth
/// float of a column is left for the caller to fill.
template <std::size_t Height, std::size_t Part, std::size_t Source = 0>
HWY_INLINE V columns_part(const Rows& rows, V others) {
  if constexpr (Source == vectors_for(12)) {
    return others;
  } else {
    struct Table {
      std::int32_t index[lanes];
      float wanted[lanes];
    };
    alignas(64) static constexpr Table table = [] {
      Table result{};
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::size_t to = Part * lanes + lane;
        const std::size_t from = to % Height * 4 + to / Height;
        result.index[lane] = static_cast<std::int32_t>(from % lanes);
        result.wanted[lane] = from < 12 && from / lanes == Source ? 1 : 0;
      }
      return result;
    }();
    const V moved = hn::TableLookupLanes(rows.part[Source], hn::SetTableIndices(d, table.index));
    const bool is_first = Source == 0 && Height == 3;  // Later vectors overwrite its wrong lanes.
    const V merged =
        is_first ? moved : hn::IfThenElse(hn::LoadU(d, table.wanted) == all(1), moved, others);
    return columns_part<Height, Part, Source + 1>(rows, merged);
  }
}

template <std::size_t Height>
HWY_INLINE void store_columns(const Rows& rows, float* to) {
  const auto part = [&](auto i) HWY_ATTR {
    return columns_part<Height, decltype(i)::value>(rows,
                                                    hn::Load(d, &identity_line.values[i * lanes]));
  };
  store_floats(make_parts<4 * Height>(part), to);
}

HWY_INLINE void store(const Rows& rows, Float3x4& to) { store_floats(rows, to.rows[0].data()); }
HWY_INLINE void store(const Rows& rows, Float4x4& to) { store_columns<4>(rows, to.values.data()); }

#if HWY_TARGET != HWY_SCALAR

/// One of two matrices that are side by side, in the layout of a matrix alone.
template <std::size_t Quad, std::size_t Floats, class Width = Tag>
HWY_INLINE auto rows_in_quad(const Vectors<Floats>& matrices) {
  constexpr Width width;
  const auto& [x, y, z] = matrices.part;
  if constexpr (Quad == 0) return Vectors<Floats / 2>{{hn::ConcatLowerLower(width, y, x), z}};
  return Vectors<Floats / 2>{
      {hn::ConcatUpperUpper(width, y, x), hn::ConcatUpperUpper(width, z, z)}};
}

#endif

#if HWY_TARGET == HWY_SCALAR || HWY_MAX_BYTES >= 64

HWY_INLINE void store(const Rows& rows, Affinef& to) { store_columns<3>(rows, &to.x.x); }

#else

template <std::size_t Row, class Width = Tag>
HWY_INLINE auto row_of(const Rows& rows) {
  const hn::Vec<Width> v = rows.part[4 * Row / lanes];
  if constexpr (hn::MaxLanes(Width()) == 4) {
    return v;
  } else {
    return Row == 1 ? hn::UpperHalf(hn::Half<Width>(), v) : hn::LowerHalf(v);
  }
}

/// The columns are four triples.
HWY_INLINE void store(const Rows& rows, Affinef& to) {
  store_triples(hn::Full128<float>(), row_of<0>(rows), row_of<1>(rows), row_of<2>(rows), &to.x.x);
}

#endif

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
