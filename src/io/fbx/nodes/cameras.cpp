#include "fbx/nodes/cameras.hpp"

#include <algorithm>
#include <cmath>

#include "fbx/nodes/transform.hpp"
#include "rigor/document/detail/viewport_cameras.hpp"

namespace rigor::fbx {
namespace {

double positive_or(double number, double fallback) {
  return number > 0 && std::isfinite(number) ? number : fallback;
}

/// The picture's width over its height.
double read_aspect_ratio(const Properties& camera, double film_ratio) {
  const double width = camera.number("AspectWidth", camera.number("AspectW"));
  const double height = camera.number("AspectHeight", camera.number("AspectH"));
  // Where one side is fixed, the other number is a ratio to it.
  constexpr std::int64_t fixed_width = 3;
  constexpr std::int64_t fixed_height = 4;
  const std::int64_t mode = camera.integer("AspectRatioMode");
  if (height <= 0) return film_ratio;
  return positive_or(mode == fixed_height ? width : (mode == fixed_width ? 1 : width) / height,
                     film_ratio);
}

/// Whether the picture spans the film's width, rather than its height.
bool fits_width(const Properties& camera, double aspect_ratio, double film_ratio) {
  switch (camera.integer("GateFit")) {
    case 2: return true;                       // Horizontal.
    case 3: return aspect_ratio > film_ratio;  // Fill.
    case 4: return aspect_ratio < film_ratio;  // Overscan.
    default: return false;
  }
}

/// `film_height` is the part of the film that the picture covers, in inches.
double read_vertical_fov(const Properties& camera, double aspect_ratio, double film_height) {
  constexpr double millimetres_per_inch = 25.4;
  const double angle = radians(camera.number("FieldOfView"));
  switch (camera.integer("ApertureMode", 2)) {
    case 0: return radians(camera.number("FieldOfViewY"));
    case 1: return 2 * std::atan(std::tan(angle / 2) / aspect_ratio);
    case 3:
      return 2 * std::atan2(film_height * millimetres_per_inch / 2, camera.number("FocalLength"));
    default: return angle;
  }
}

doc::Camera read_camera(const Scene& scene, const Properties& camera, double metres_per_unit) {
  const double film_width = positive_or(camera.number("FilmWidth"), 0.816);
  const double film_height =
      positive_or(camera.number("FilmHeight") * camera.number("FilmSqueezeRatio", 1), 0.612);
  const double film_ratio = positive_or(film_width / film_height, 1);
  const double aspect_ratio = read_aspect_ratio(camera, film_ratio);
  const bool by_width = fits_width(camera, aspect_ratio, film_ratio);

  doc::Camera result{.aspect_ratio = aspect_ratio,
                     .near_plane = positive_or(camera.number("NearPlane"), 0.1)};
  const double far_plane = camera.number("FarPlane");
  result.far_plane = far_plane > result.near_plane ? far_plane : 1e5 * result.near_plane;
  if (camera.integer("CameraProjectionType") == 1) {
    // A zoom of 1 shows 30 units, except that Blender writes the size itself, in metres.
    const double size =
        camera.number("OrthoZoom", 1) * (scene.is_from_blender() ? 1 / metres_per_unit : 30);
    result.projection = doc::Projection::orthographic;
    result.half_height = positive_or(size / (by_width ? aspect_ratio : 1) / 2, 1);
  } else {
    const double fov =
        read_vertical_fov(camera, aspect_ratio, by_width ? film_width / aspect_ratio : film_height);
    if (fov > 0 && fov < radians(180.0)) result.vertical_fov = fov;
  }
  return result;
}

doc::Light read_light(const Object& model, const Properties& light, Warnings& warnings) {
  constexpr std::int64_t directional = 1;
  constexpr std::int64_t spot = 2;
  constexpr std::int64_t inverse_square = 2;
  const auto approximate = [&](const char* cause) {
    warnings.warn(WarningKind::light, model.place(), cause);
  };
  const Vec3d colour = light.vector("Color", {1, 1, 1});
  const double peak = std::max({colour.x, colour.y, colour.z, 1.0});
  const auto share = [&](double part) { return static_cast<float>(std::max(part, 0.0) / peak); };
  const double percent = light.integer("CastLight", 1) == 0 ? 0 : light.number("Intensity", 100);
  doc::Light result{.color = {share(colour.x), share(colour.y), share(colour.z)},
                    .intensity = positive_or(percent / 100 * peak, 0)};

  const std::int64_t type = light.integer("LightType");
  if (type == directional) {
    result.type = doc::LightType::directional;
  } else if (light.integer("DecayType") != inverse_square) {
    approximate("the light fades with the square of distance, as all of glTF's do");
  }
  if (type == spot) {
    // The file's angles are across the whole cone.
    const double outer = light.number("OuterAngle", light.number("Cone angle", 45));
    const double inner = light.number("InnerAngle", light.number("HotSpot"));
    result.type = doc::LightType::spot;
    result.outer_cone_angle = radians(std::clamp(outer, 0.1, 179.99)) / 2;
    result.inner_cone_angle = std::clamp(radians(inner) / 2, 0.0, 0.999 * result.outer_cone_angle);
  }
  if (type > spot) approximate("an area or volume light becomes a point light");
  return result;
}

}  // namespace

void read_cameras_and_lights(const Scene& scene, Document& document, Warnings& warnings) {
  for (const Object* const model : scene.objects_of("Model")) {
    doc::Node& node = document.nodes[model->index];
    for (const Object* const attribute : model->sources_of("NodeAttribute")) {
      const auto add = [&](auto& list, auto element, doc::Index& index) {
        element.name = attribute->name().empty() ? node.name : attribute->name();
        index = static_cast<std::uint32_t>(list.size());
        list.push_back(std::move(element));
      };
      const Properties& properties = attribute->properties;
      if (attribute->subtype() == "Camera" && !node.camera &&
          !detail::is_viewport_camera(node.name)) {
        warnings.attempt(WarningKind::camera, model->place(), [&] {
          add(document.cameras, read_camera(scene, properties, document.space.metres_per_unit),
              node.camera);
        });
      } else if (attribute->subtype() == "Light" && !node.light) {
        warnings.attempt(WarningKind::light, model->place(), [&] {
          add(document.lights, read_light(*model, properties, warnings), node.light);
        });
      }
    }
  }
}

void aim_cameras_and_lights(Document& document) {
  const auto move_to_child = [&](std::size_t index, doc::Index doc::Node::*carried,
                                 const char* suffix, const Vec3d& turn) {
    doc::Node& owner = document.nodes[index];
    if (!(owner.*carried)) return;
    doc::Node child{.name = owner.name + suffix,
                    .parent = static_cast<std::int32_t>(index),
                    .rest = {.rotation = from_euler_degrees(turn)}};
    std::swap(child.*carried, owner.*carried);
    document.nodes.push_back(std::move(child));
  };
  for (std::size_t i = 0, count = document.nodes.size(); i < count; ++i) {
    move_to_child(i, &doc::Node::camera, ".camera", {0, -90, 0});
    move_to_child(i, &doc::Node::light, ".light", {-90, 0, 0});
  }
}

}  // namespace rigor::fbx
