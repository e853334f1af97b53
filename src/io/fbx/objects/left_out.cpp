#include "fbx/objects/left_out.hpp"

#include <algorithm>

#include "rigor/document/detail/viewport_cameras.hpp"

namespace rigor::fbx {
namespace {

/// Such as "Camera" or "Audio".
std::string kind_of(const Object& object) {
  const bool by_subtype = is_one_of(object.type(), {"NodeAttribute", "Geometry", "Deformer"}) &&
                          !object.subtype().empty();
  return std::string((by_subtype ? object.subtype() : object.type()).substr(0, 80));
}

/// Whether another part of the reader either reads the object or warns of it.
bool is_accounted_for(const Object& object) {
  // A joint's or a null's attribute says only how to draw it, and a bind pose repeats the clusters.
  if (object.type() == "NodeAttribute") {
    return is_one_of(object.subtype(), {"", "Null", "Root", "Limb", "LimbNode", "Camera", "Light"});
  }
  if (object.type() == "Pose") return object.subtype() == "BindPose";
  if (object.type() == "Material") return object.owner("Model") != nullptr;
  if (object.type() == "Texture") {
    // Version 6 gives textures to nodes, whose polygons pass them on to their materials.
    return !object.owner("Model") || object.destinations.size() > 1;
  }
  return is_one_of(object.type(),
                   {"Model", "Geometry", "Deformer", "Constraint", "LayeredTexture", "Video",
                    "AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve"});
}

bool is_bone(const Object* model) {
  return is_one_of(model->subtype(), {"Root", "Limb", "LimbNode"});
}

/// For each node, whether anyone would see it move: whether it is, or has below it, a joint or a
/// mesh. The others are the controls of a rig.
std::vector<bool> find_seen_nodes(const Scene& scene, const Document& document) {
  std::vector<bool> seen(document.nodes.size());
  const auto mark = [&](std::size_t node) {
    for (; node < seen.size() && !seen[node];
         node = static_cast<std::size_t>(document.nodes[node].parent))
      seen[node] = true;
  };
  for (const Object* const model : scene.objects_of("Model")) {
    const doc::Node& node = document.nodes[model->index];
    const bool is_joint = is_bone(model);
    // Without a skin there is no telling a control from a node that a game will use.
    const bool may_be_used =
        document.skins.empty() && !is_one_of(model->subtype(), {"Camera", "Light"});
    if (is_joint || may_be_used || node.mesh) mark(model->index);
  }
  for (const doc::Skin& skin : document.skins) std::ranges::for_each(skin.joints, mark);
  return seen;
}

/// `cause` is a loss if someone would see `model` move.
void warn_of_unevaluated_motion(const Object& model, const std::string& place,
                                const std::string& cause, const std::vector<bool>& seen,
                                Warnings& warnings) {
  if (seen[model.index]) {
    warnings.lose(WarningKind::constraint, place,
                  cause + " not evaluated; bake the motion into keys when exporting");
  } else if (model.subtype() == "Light") {
    warnings.lose(WarningKind::light, place, cause + " not evaluated for a light");
  } else if (model.subtype() != "Camera") {
    warnings.note(WarningKind::constraint, place,
                  cause + " not evaluated for a control of the rig");
  } else if (!detail::is_viewport_camera(model.name())) {
    warnings.lose(WarningKind::camera, place, cause + " not evaluated for a camera");
  }
}

void warn_of_constraint(const Object& constraint, const std::vector<bool>& seen,
                        Warnings& warnings) {
  const std::string place = constraint.place();
  if (constraint.subtype() == "Character")
    return warnings.note(WarningKind::constraint, place, "a HumanIK definition is not carried");
  const bool is_animated = !constraint.sources_of("AnimationCurveNode").empty();
  if (constraint.properties.integer("Active", 1) == 0 && !is_animated) return;

  bool names_its_node = false;
  for (const Link& link : constraint.sources) {
    if (link.object->type() != "Model" ||
        !is_one_of(link.property,
                   {"Constrained Object", "Constrained object (Child)", "First Joint"}))
      continue;
    names_its_node = true;
    warn_of_unevaluated_motion(*link.object, place, "constraints and IK are", seen, warnings);
  }
  if (names_its_node) return;
  warnings.lose(WarningKind::constraint, place,
                "constraints and IK are not evaluated; bake the motion into keys when exporting");
}

/// A node's target is a node that is connected to one of its properties.
bool is_aimed(const Object& model) {
  return std::ranges::any_of(model.sources, [](const Link& link) {
    return link.object->type() == "Model" && !link.property.empty();
  });
}

/// Curves are the handles of a rig, and are not rendered.
void warn_of_other_geometry(const Object& geometry, const Document& document, Warnings& warnings) {
  const Object* const model = geometry.owner("Model");
  const bool is_curve = is_one_of(geometry.subtype(), {"NurbsCurve", "Line", "Boundary"});
  if (is_curve || (model && !document.nodes[model->index].visible)) {
    warnings.note(WarningKind::geometry, geometry.named_place(),
                  "curves and hidden surfaces are not carried");
  } else {
    warnings.lose(
        WarningKind::mesh, geometry.named_place(),
        "objects of kind " + kind_of(geometry) + " are not carried; convert them to polygons");
  }
}

}  // namespace

void warn_of_what_is_not_evaluated(const Scene& scene, const Document& document,
                                   Warnings& warnings) {
  const std::vector<bool> seen = find_seen_nodes(scene, document);
  // Several cameras around a bare skeleton are those of a motion capture studio.
  const bool is_studio = document.meshes.empty() && document.cameras.size() > 2 &&
                         std::ranges::any_of(scene.objects_of("Model"), is_bone);
  for (const Object& object : scene.objects()) {
    const std::string_view type = object.type();
    const std::string_view subtype = object.subtype();
    if (type == "Constraint") {
      warn_of_constraint(object, seen, warnings);
    } else if (type == "Model" && is_aimed(object) && is_studio && !seen[object.index]) {
      warnings.note(WarningKind::camera, object.place(), "a studio's camera is not aimed");
    } else if (type == "Model" && is_aimed(object)) {
      warn_of_unevaluated_motion(object, object.place(), "aiming at another node is", seen,
                                 warnings);
    } else if (type == "Geometry" && !is_one_of(subtype, {"Mesh", "Shape"})) {
      warn_of_other_geometry(object, document, warnings);
    } else if (type == "Deformer" &&
               !is_one_of(subtype, {"Skin", "Cluster", "BlendShape", "BlendShapeChannel"})) {
      warnings.lose(WarningKind::deformer, object.named_place(),
                    "objects of kind " + kind_of(object) + " are neither evaluated nor carried");
    }
  }
}

void warn_of_what_is_not_carried(const Scene& scene, Warnings& warnings) {
  for (const Object& object : scene.objects()) {
    if (is_accounted_for(object)) continue;
    const std::string place = object.named_place();
    if (object.type() == "Material") {
      warnings.note(WarningKind::material, place, "a material that no node uses is not carried");
    } else if (object.type() == "Texture") {
      warnings.note(WarningKind::texture, place, "a texture that no material uses is not carried");
    } else if (object.subtype() == "LodGroup") {
      warnings.lose(WarningKind::visibility, place,
                    "every level of detail is carried, and all are shown at once");
    } else {
      warnings.note(WarningKind::file, place,
                    "objects of kind " + kind_of(object) + " are not carried");
    }
  }
}

}  // namespace rigor::fbx
