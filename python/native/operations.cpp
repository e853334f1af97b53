/// The table of kernels. Each entry calls one function of `math`.

#include <algorithm>
#include <tuple>

#include "kernel.hpp"

namespace rigor::python {
namespace {

/// How a function's result goes into arrays.
template <class Value>
struct Outputs {
  using Types = std::tuple<Value>;
  static bool store(const Value& value, const Run* out, std::size_t i) {
    out[0].set(i, value);
    return true;
  }
};

template <class Value>
struct Outputs<std::optional<Value>> : Outputs<Value> {
  static bool store(const std::optional<Value>& value, const Run* out, std::size_t i) {
    return value && Outputs<Value>::store(*value, out, i);
  }
};

template <class Value>
struct Outputs<Fit<Value>> {
  using Types = std::tuple<Value, detail::ScalarOf<Value>>;
  static bool store(const Fit<Value>& fit, const Run* out, std::size_t i) {
    out[0].set(i, fit.value);
    out[1].set(i, fit.residual);
    return true;
  }
};

template <class... In, class Function, std::size_t... I>
Loop scalar_loop(Function function, std::index_sequence<I...> /*inputs*/) {
  using Out = Outputs<std::invoke_result_t<Function, In...>>;
  return [function](const Run* runs, std::size_t count) {
    // A copy, which the compiler knows that the stores do not touch.
    std::array<Run, sizeof...(In) + std::tuple_size_v<typename Out::Types>> own;
    std::copy_n(runs, own.size(), own.begin());
    for (std::size_t i = 0; i < count; ++i) {
      if (!Out::store(function(own[I].template at<In>(i)...), &own[sizeof...(In)], i)) return i;
    }
    return count;
  };
}

void add(Table& table, std::string signature, Kernel kernel) {
  for (const Kind& input : kernel.inputs) signature += " " + input.name;
  signature += kernel.scalar_size == sizeof(float) ? " float32" : " float64";
  table.emplace(std::move(signature), std::move(kernel));
}

/// Defines the kernels of one scalar type.
template <class T>
class Definitions {
 public:
  explicit Definitions(Table& table) : table_(table) {
    for_each_type([&]<class Transform>(Transform) {
      products<Transform>();
      points<Transform>();
      widenings<Transform>();
      paths<Transform>();
    });
    rules();
    decompositions();
    rotations();
  }

 private:
  template <class Visit>
  static void for_each_type(Visit visit) {
    std::apply([&](auto... type) { (visit(type), ...); },
               std::tuple<VQ<T>, DualQuat<T>, VQS<T>, VQV<T>, VQM<T>, Affine<T>>());
  }

  static constexpr std::size_t width(std::size_t bytes) { return bytes / sizeof(T); }

  template <class... Elements>
  static std::vector<Kind> kinds(std::tuple<Elements...> /*types*/) {
    return {Kind{kind_name<Elements>, width(sizeof(Elements)), alignof(Elements)}...};
  }

  /// Defines nothing if `function` does not take these types.
  template <class... In, class Function>
  void define(const std::string& name, Function function) {
    if constexpr (std::invocable<Function, In...>) {
      using Out = Outputs<std::invoke_result_t<Function, In...>>;
      add(table_, name,
          {sizeof(T), kinds(std::tuple<In...>()), kinds(typename Out::Types()),
           scalar_loop<In...>(function, std::index_sequence_for<In...>())});
    }
  }

  template <class Child>
  void products() {
    for_each_type([&]<class Parent>(Parent) {
      define<Child, Parent>("mul", [](auto a, auto b) -> decltype(a * b) { return a * b; });
    });
    define<Child>("inverse", [](const Child& a) { return try_inverse(a); });
    define<Child>("normalize", [](auto a) -> decltype(normalize(a)) { return normalize(a); });
  }

  template <class A>
  void points() {
    using V = Vec3<T>;
    define<V, A>("transform_points", [](V p, const A& a) { return transform_point(p, a); });
    define<V, A>("transform_vectors", [](V v, const A& a) { return transform_vector(v, a); });
    define<V, A>("transform_normals", [](V n, const A& a) { return transform_normal(n, a); });
  }

  template <class A>
  void widenings() {
    define<A>("to_vq", [](auto a) -> decltype(to_vq(a)) { return to_vq(a); });
    define<A>("to_dual_quat",
              [](auto a) -> decltype(to_dual_quat(to_vq(a))) { return to_dual_quat(to_vq(a)); });
    define<A>("to_vqs", [](auto a) -> decltype(to_vqs(a)) { return to_vqs(a); });
    define<A>("to_vqv", [](auto a) -> decltype(to_vqv(a)) { return to_vqv(a); });
    define<A>("to_vqm", [](auto a) -> decltype(to_vqm(a)) { return to_vqm(a); });
    define<A>("to_affine", [](const A& a) { return to_affine(a); });
    define<A>("to_matrix", [](const A& a) { return to_4x4(to_affine(a)); });
  }

  template <class A>
  void paths() {
    define<A, A, T>("lerp", [](const A& a, const A& b, T t) { return lerp(a, b, t); });
    if constexpr (detail::HasParts<A>) {
      define<A, A, T>("slerp", [](const A& a, const A& b, T t) { return slerp(a, b, t); });
    }
    if constexpr (detail::HasScale<A>) {
      using enum ScaleCurve;
      define<A, A, T>("lerp/exponential",
                      [](const A& a, const A& b, T t) { return lerp(a, b, t, exponential); });
      define<A, A, T>("slerp/exponential",
                      [](const A& a, const A& b, T t) { return slerp(a, b, t, exponential); });
    }
    if constexpr (std::same_as<A, DualQuat<T>>) define<A, A, T>("sclerp", &sclerp<T>);
  }

  template <ScaleRule Rule>
  void product_under() {
    define<VQV<T>, VQV<T>>("mul/" + std::string(to_string(Rule)),
                           [](const VQV<T>& a, const VQV<T>& b) { return mul<Rule>(a, b); });
  }

  void rules() {
    product_under<ScaleRule::classic>();
    product_under<ScaleRule::softimage>();
    product_under<ScaleRule::aligned>();
    product_under<ScaleRule::compensate>();
  }

  void decompositions() {
    using A = Affine<T>;
    using V = Vec3<T>;
    using Q = Quat<T>;
    define<std::array<T, 16>>("from_matrix", [](const auto& numbers) { return from_4x4(numbers); });
    define<A>("polar", &polar<T>);
    define<A>("nearest_vq", &nearest_vq<T>);
    define<A>("nearest_vqs", &nearest_vqs<T>);
    define<A>("nearest_vqv", [](const A& a) { return nearest_vqv(a); });
    define<A, V>("nearest_vqv", [](const A& a, V signs) { return nearest_vqv(a, {signs}); });
    define<A, Q>("nearest_vqv", [](const A& a, Q q) { return nearest_vqv(a, {.rotation = q}); });
    define<A, V, Q>("nearest_vqv", [](const A& a, V signs, Q q) {
      return nearest_vqv(a, {signs, q});
    });
  }

  void rotations() {
    using V = Vec3<T>;
    using Q = Quat<T>;
    define<Q>("normalize", [](Q q) {
      return is_finite(q) && q != Q{0, 0, 0, 0} ? std::optional(normalize(q)) : std::nullopt;
    });
    define<V, T>("from_axis_angle", &from_axis_angle<T>);
    using enum EulerOrder;
    for (const auto& named : {std::pair{"xyz", xyz},
                              {"xzy", xzy},
                              {"yzx", yzx},
                              {"yxz", yxz},
                              {"zxy", zxy},
                              {"zyx", zyx}}) {
      const std::string letters = named.first;
      const EulerOrder order = named.second;
      define<V>("from_euler/" + letters, [order](V angles) { return from_euler(angles, order); });
      define<Q>("to_euler/" + letters, [order](Q q) { return to_euler(q, order); });
      define<Q, V>("to_euler/" + letters,
                   [order](Q q, V hint) { return to_euler(q, order, hint); });
    }
  }

  Table& table_;
};

Table make_table() {
  Table table;
  Definitions<float>{table};
  Definitions<double>{table};
  add_shortcuts(table);
  return table;
}

}  // namespace

const Table& kernels() {
  static const Table table = make_table();
  return table;
}

}  // namespace rigor::python
