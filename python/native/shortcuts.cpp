/// Where floats lie side by side, the kernels hand them to the runtime's SIMD arrays.

#include <algorithm>

#include "kernel.hpp"
#include "rigor/runtime/arrays.hpp"

namespace rigor::python {
namespace {

/// Below this many elements the scalar loop is as quick.
constexpr std::size_t fewest_for_simd = 16;

template <class Element>
bool is_span(const Run& run) {
  return run.stride == sizeof(Element);
}

template <class Element>
std::span<Element> span_of(const Run& run, std::size_t count) {
  return {&run.at<Element>(0), count};
}

/// Puts `shortcut` in front of a float kernel. It returns false where it does not apply.
void prefer(Table& table, const std::string& signature,
            const std::function<bool(const Run*, std::size_t)>& shortcut) {
  Loop& loop = table.at(signature + " float32").loop;
  loop = [shortcut, scalar = loop](const Run* runs, std::size_t count) {
    return count >= fewest_for_simd && shortcut(runs, count) ? count : scalar(runs, count);
  };
}

/// A shortcut for `call(a, b, out)` on three spans. `out` is the run at `out_index`.
template <class A, class Call>
bool on_spans(const Run* runs, std::size_t out_index, std::size_t count, Call call) {
  if (!is_span<A>(runs[0]) || !is_span<A>(runs[1]) || !is_span<A>(runs[out_index])) return false;
  call(span_of<const A>(runs[0], count), span_of<const A>(runs[1], count),
       span_of<A>(runs[out_index], count));
  return true;
}

template <class A, class Call>
void prefer_product(Table& table, const std::string& name, Call call) {
  prefer(table, name + " " + kind_name<A> + " " + kind_name<A>,
         [call](const Run* runs, std::size_t count) { return on_spans<A>(runs, 2, count, call); });
}

template <class A, class Call>
void prefer_path(Table& table, const std::string& name, Call call) {
  prefer(table, name + " " + kind_name<A> + " " + kind_name<A> + " number",
         [call](const Run* runs, std::size_t count) {
           const auto t = runs[2].at<float>(0);
           return runs[2].stride == 0 && t >= 0 && t <= 1 &&
                  on_spans<A>(runs, 3, count,
                              [&](auto a, auto b, auto out) { call(a, b, t, out); });
         });
}

template <class A, class Out, class Call>
void prefer_unary(Table& table, const std::string& name, Call call) {
  prefer(table, name + " " + kind_name<A>, [call](const Run* runs, std::size_t count) {
    return is_span<A>(runs[0]) && is_span<Out>(runs[1]) &&
           call(span_of<const A>(runs[0], count), span_of<Out>(runs[1], count));
  });
}

/// Many vectors through one transform.
template <class A>
void prefer_vectors(Table& table, const std::string& name,
                    void (*call)(Strided<const Vec3f>, const Affinef&, Strided<Vec3f>)) {
  prefer(table, name + " Vec3 " + kind_name<A>, [call](const Run* runs, std::size_t count) {
    if (runs[0].stride < std::ptrdiff_t{sizeof(Vec3f)} || runs[1].stride != 0 ||
        !is_span<Vec3f>(runs[2]))
      return false;
    const auto out = span_of<Vec3f>(runs[2], count);
    call({&runs[0].at<Vec3f>(0), count, static_cast<std::size_t>(runs[0].stride)},
         to_affine(runs[1].at<A>(0)), out);
    return true;
  });
}

template <class A>
void prefer_for(Table& table) {
  constexpr bool is_matrix = std::same_as<A, Affinef>;
  prefer_vectors<A>(table, "transform_points", transform_points);
  prefer_vectors<A>(table, "transform_vectors", transform_vectors);
  prefer_path<A>(table, "lerp", [](auto... spans) { lerp(spans...); });
  if constexpr (std::same_as<A, VQVf>) {
    for (const ScaleRule rule : {ScaleRule::softimage, ScaleRule::aligned, ScaleRule::compensate}) {
      prefer_product<A>(table, "mul/" + std::string(to_string(rule)),
                        [rule](auto a, auto b, auto out) { mul(a, b, rule, out); });
    }
  } else {
    prefer_product<A>(table, "mul", [](auto... spans) { mul(spans...); });
  }
  if constexpr (!is_matrix) {
    prefer_path<A>(table, "slerp", [](auto... spans) { slerp(spans...); });
    prefer_unary<A, Affinef>(table, "to_affine", [](auto in, auto out) {
      to_affine(in, out);
      return true;
    });
  }
  if constexpr (is_matrix || std::same_as<A, VQVf>) {
    // The runtime gives unit normals, as `math` does for these two.
    prefer_vectors<A>(table, "transform_normals", transform_normals);
  } else {
    // If one has no inverse, the scalar loop says which.
    prefer_unary<A, A>(table, "inverse", [](auto in, auto out) {
      inverse(in, out);
      return std::all_of(out.begin(), out.end(), [](const A& a) { return is_finite(a); });
    });
  }
}

}  // namespace

void add_shortcuts(Table& table) {
  prefer_for<VQf>(table);
  prefer_for<VQSf>(table);
  prefer_for<VQVf>(table);
  prefer_for<Affinef>(table);
}

}  // namespace rigor::python
