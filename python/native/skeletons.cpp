/// Hierarchies over many poses. Arrays are (poses, joints, numbers).

#include "bindings.hpp"
#include "rigor/runtime.hpp"

namespace rigor::python {
namespace {

template <class Transform, class T>
std::span<const Transform> view(const Packed<T>& array, std::size_t joints) {
  if (array.ndim() != 3 || std::cmp_not_equal(array.shape(1), joints) ||
      array.shape(2) * sizeof(T) != sizeof(Transform)) {
    throw py::value_error("an operand is not laid out as poses of this skeleton");
  }
  return {reinterpret_cast<const Transform*>(array.data()), array.shape(0) * joints};
}

/// A new array, and its elements for the caller to fill.
template <class Transform>
struct Poses {
  using T = detail::ScalarOf<Transform>;

  Poses(std::size_t count, std::size_t joint_count)
      : array({count, joint_count, sizeof(Transform) / sizeof(T)}),
        first(reinterpret_cast<Transform*>(array.mutable_data())),
        size(count),
        joints(joint_count) {}

  std::span<Transform> operator[](std::size_t pose) const {
    return {first + pose * joints, joints};
  }

  Packed<T> array;
  Transform* first;
  std::size_t size;
  std::size_t joints;
};

Skeleton build_skeleton(const std::vector<std::int32_t>& parents,
                        const std::vector<ScaleRule>& rules, const std::vector<std::string>& names,
                        const Packed<float>& rest) {
  const std::span<const VQVf> locals = view<VQVf>(rest, parents.size());
  if (locals.size() != parents.size()) throw py::value_error("a skeleton has one rest pose");
  std::vector<Joint> joints;
  joints.reserve(parents.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    joints.push_back({names.at(i), parents[i], rules.at(i), locals[i]});
  }
  const py::gil_scoped_release released;
  return unwrap(Skeleton::build(std::move(joints)));
}

py::list describe_joints(const Skeleton& skeleton) {
  py::list joints;
  for (const Joint& joint : skeleton.joints()) {
    joints.append(py::make_tuple(text(joint.name), joint.parent, to_string(joint.rule)));
  }
  return joints;
}

Packed<float> rest_of(const Skeleton& skeleton) {
  const Poses<VQVf> rest(1, skeleton.size());
  skeleton.rest_pose().get_all(rest[0]);
  return rest.array;
}

Packed<float> worlds_in_float(const Skeleton& skeleton, const Packed<float>& array) {
  const std::span<const VQVf> locals = view<VQVf>(array, skeleton.size());
  Poses<Affinef> worlds(array.shape(0), skeleton.size());
  {
    const py::gil_scoped_release released;
    Workspace workspace(skeleton);
    Pose pose(skeleton.size());
    for (std::size_t i = 0; i < worlds.size; ++i) {
      pose.set_all(locals.subspan(i * skeleton.size(), pose.size()));
      local_to_world(skeleton, pose, worlds[i], workspace);
    }
  }
  return worlds.array;
}

/// The runtime is floats only, so doubles take the steps of `math`.
Packed<double> worlds_in_double(const Skeleton& skeleton, const Packed<double>& array) {
  const std::span<const VQVd> locals = view<VQVd>(array, skeleton.size());
  Poses<Affined> worlds(array.shape(0), skeleton.size());
  {
    const py::gil_scoped_release released;
    const std::span<const Joint> joints = skeleton.joints();
    const WorldStated top;
    std::vector<WorldStated> states(joints.size());
    for (std::size_t i = 0; i < worlds.size; ++i) {
      for (const std::uint32_t j : skeleton.depth_first()) {
        const WorldStated& parent = joints[j].parent == no_parent ? top : states[joints[j].parent];
        states[j] = world_from_local(locals[i * joints.size() + j], parent, joints[j].rule,
                                     cast<double>(joints[j].shear));
        worlds[i][j] = to_affine(states[j]);
      }
    }
  }
  return worlds.array;
}

py::tuple locals_of(const Skeleton& skeleton, const Packed<float>& world_array,
                    const Packed<float>& hint_array) {
  const std::size_t joints = skeleton.size();
  const std::span<const Affinef> worlds = view<Affinef>(world_array, joints);
  const std::span<const VQVf> hints = view<VQVf>(hint_array, joints);
  if (hints.size() != worlds.size()) throw py::value_error("each pose needs a hint");
  Poses<VQVf> locals(world_array.shape(0), joints);
  std::vector<float> residuals;
  std::vector<std::size_t> undetermined;
  {
    const py::gil_scoped_release released;
    Workspace workspace(skeleton);
    Pose pose(joints);
    for (std::size_t i = 0; i < locals.size; ++i) {
      pose.set_all(hints.subspan(i * joints, pose.size()));
      const PoseFit fit =
          world_to_local(skeleton, worlds.subspan(i * joints, joints), pose, workspace);
      pose.get_all(locals[i]);
      residuals.push_back(fit.residual);
      undetermined.push_back(fit.undetermined);
    }
  }
  return py::make_tuple(locals.array, residuals, undetermined);
}

/// The local transforms of `clip` at each time, or its world matrices.
template <class Transform>
Packed<float> sample_times(const Skeleton& skeleton, const Clip& clip, const Packed<float>& array) {
  const std::span<const float> times(array.data(), array.size());
  Poses<Transform> poses(times.size(), skeleton.size());
  {
    const py::gil_scoped_release released;
    Workspace workspace(skeleton);
    Pose pose(skeleton.size());
    for (std::size_t i = 0; i < times.size(); ++i) {
      sample(clip, times[i], pose);
      if constexpr (std::same_as<Transform, VQVf>) {
        pose.get_all(poses[i]);
      } else {
        local_to_world(skeleton, pose, poses[i], workspace);
      }
    }
  }
  return poses.array;
}

}  // namespace

void bind_skeletons(py::module_& module) {
  py::enum_<ScaleRule> rules(module, "ScaleRule");
  for (const ScaleRule rule : scale_rules) rules.value(std::string(to_string(rule)).c_str(), rule);

  const py::class_<Clip> clip(module, "Clip");
  py::class_<Skeleton>(module, "Skeleton")
      .def(py::init(&build_skeleton))
      .def("joints", &describe_joints)
      .def("rest", &rest_of)
      .def("with_rule", &Skeleton::with_rule)
      .def("worlds_in_float", &worlds_in_float)
      .def("worlds_in_double", &worlds_in_double)
      .def("locals_of", &locals_of)
      .def("sample_locals", &sample_times<VQVf>)
      .def("sample_worlds", &sample_times<Affinef>);
}

}  // namespace rigor::python
