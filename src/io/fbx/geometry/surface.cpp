#include "fbx/geometry/surface.hpp"

#include <algorithm>
#include <cmath>

#include "fbx/geometry/triangulate.hpp"
#include "fbx/nodes/transform.hpp"

namespace rigor::fbx {
namespace {

Vec3d to_direction(const std::optional<std::array<float, 3>>& xyz) {
  return xyz ? Vec3d{(*xyz)[0], (*xyz)[1], (*xyz)[2]} : Vec3d{};
}

bool has_direction(const Vec3d& v) { return std::isnormal(dot(v, v)); }

float srgb_to_linear(float x) {
  return x <= 0.04045F ? x / 12.92F : std::pow((x + 0.055F) / 1.055F, 2.4F);
}

class SurfaceReader {
 public:
  SurfaceReader(const Object& model, const Record& geometry, std::span<const Vec3f> positions,
                Budget& budget, Warnings& warnings)
      : model_(model),
        geometry_(geometry),
        positions_(positions),
        placement_(axes(geometric_transform(model))),
        budget_(budget),
        warnings_(warnings) {}

  Surface read_bare() && {
    read_polygons();
    return std::move(surface_);
  }

  Surface read(bool has_srgb_colors) && {
    read_polygons();
    read_material_slots();
    read_normals();
    if (!surface_.normals.empty()) read_tangents();
    for (const Record* const element : elements("LayerElementUV")) read_uvs(*element);
    for (const Record* const element : elements("LayerElementColor"))
      read_colors(*element, has_srgb_colors);
    keep_from_turning_black();
    name_other_elements();

    std::uint32_t polygon = 0;
    for (std::uint32_t i = 0; i < surface_.corners.size(); ++i) {
      if (i == surface_.polygon_starts[polygon + 1]) ++polygon;
      surface_.corners[i].polygon = polygon;
    }
    return std::move(surface_);
  }

 private:
  /// In the order of their numbers.
  [[nodiscard]] std::vector<const Record*> elements(std::string_view name) const {
    std::vector<const Record*> found;
    for (const Record& record : geometry_.children) {
      if (record.name == name) found.push_back(&record);
    }
    std::ranges::stable_sort(found, {}, [](const Record* record) {
      return record->values.empty() ? 0 : record->integer();
    });
    return found;
  }

  [[nodiscard]] const Record& first_element(std::string_view name) const {
    const std::vector<const Record*> found = elements(name);
    return found.empty() ? geometry_.child(name) : *found[0];
  }

  /// What `convert` makes of the element's value at each corner. Empty if it has no values.
  template <class Element, class Convert>
  auto per_corner(Element element, Convert convert) {
    std::vector<decltype(convert(element.at({}), std::size_t{}))> values;
    if (!element) return values;
    budget_.spend(surface_.corners.size() / 2, model_);
    values.reserve(surface_.corners.size());
    for (const CornerNumbers& corner : surface_.corners)
      values.push_back(convert(element.at(corner), values.size()));
    if (element.had_faults()) warn_of_faults();
    return values;
  }

  void warn_of_faults() {
    warnings_.warn(WarningKind::geometry, model_.place(),
                   "normals, UVs, colours or material numbers that are missing or not finite are "
                   "replaced");
  }

  void read_polygons() {
    const Record& record = geometry_.child("PolygonVertexIndex");
    const auto indices = record.array<std::int32_t>();
    budget_.spend(indices.size() + geometry_.children.size(), model_);
    std::vector<CornerNumbers>& corners = surface_.corners;
    corners.reserve(indices.size());
    const bool mirrored = is_mirrored(placement_);
    for (std::uint32_t corner = 0, polygon = 0; corner < indices.size(); ++corner) {
      // A polygon's last index has its bits flipped.
      const bool is_last = indices[corner] < 0;
      const auto point = static_cast<std::uint32_t>(is_last ? ~indices[corner] : indices[corner]);
      if (point >= positions_.size()) {
        record.refuse("polygon " + std::to_string(polygon) + " uses vertex " +
                      std::to_string(point) + " of a mesh that has " +
                      std::to_string(positions_.size()));
      }
      corners.push_back({corner, point, polygon});
      if (!is_last && corner + 1 < indices.size()) continue;
      ++polygon;
      const std::uint32_t start = surface_.polygon_starts.back();
      if (corners.size() - start < 3) {
        corners.resize(start);
        continue;
      }
      if (mirrored) std::reverse(corners.begin() + start + 1, corners.end());
      surface_.polygon_starts.push_back(static_cast<std::uint32_t>(corners.size()));
    }
    if (corners.size() < indices.size() || corners.empty()) {
      warnings_.note(WarningKind::geometry, model_.place(),
                     "points and lines that form no polygon are not carried");
    }
  }

  void read_material_slots() {
    LayerElement<std::int32_t, 1> element(first_element("LayerElementMaterial"), "Materials");
    for (std::size_t i = 0; i + 1 < surface_.polygon_starts.size(); ++i) {
      const auto slot = element.at(surface_.polygon(i)[0]);
      surface_.material_slots.push_back(slot ? static_cast<std::uint32_t>((*slot)[0]) : 0);
    }
    if (element.had_faults()) warn_of_faults();
  }

  /// glTF wants unit normals, so the polygon's own stands in for a zero.
  void read_normals() {
    std::size_t polygon = 0;
    std::optional<Vec3d> face;
    std::vector<Vec3d> outline;
    surface_.normals = per_corner(
        LayerElement<float, 3>(first_element("LayerElementNormal"), "Normals", "NormalsIndex"),
        [&](const auto& value, std::size_t corner) {
          if (corner == surface_.polygon_starts[polygon + 1]) {
            ++polygon;
            face.reset();
          }
          const Vec3d normal = transform_normal(to_direction(value), placement_);
          if (has_direction(normal)) return cast<float>(normalize(normal));
          if (!face) {
            surface_.trace(polygon, positions_, outline);
            face = area_normal(outline);
          }
          return has_direction(*face) ? cast<float>(normalize(*face)) : Vec3f{0, 1, 0};
        });
  }

  /// The binormal says which way round the texture lies.
  void read_tangents() {
    LayerElement<float, 3> binormals(first_element("LayerElementBinormal"), "Binormals",
                                     "BinormalsIndex");
    bool any = false;
    surface_.tangents = per_corner(
        LayerElement<float, 3>(first_element("LayerElementTangent"), "Tangents", "TangentsIndex"),
        [&](const auto& value, std::size_t corner) {
          const Vec3d normal = cast<double>(surface_.normals[corner]);
          Vec3d tangent = transform_vector(to_direction(value), placement_);
          any = any || has_direction(tangent);
          if (!has_direction(tangent))
            tangent = cross(normal, std::abs(normal.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
          const Vec3d binormal =
              transform_vector(to_direction(binormals.at(surface_.corners[corner])), placement_);
          const bool is_flipped = has_direction(binormal)
                                      ? dot(cross(normal, tangent), binormal) < 0
                                      : is_mirrored(placement_);
          const Vec3f unit = cast<float>(normalize(tangent));
          return std::array{unit.x, unit.y, unit.z, is_flipped ? -1.F : 1.F};
        });
    if (!any) surface_.tangents.clear();
  }

  void read_uvs(const Record& record) {
    auto uvs = per_corner(LayerElement<float, 2>(record, "UV", "UVIndex"),
                          [](const auto& value, std::size_t) {
                            const std::array<float, 2> uv = value.value_or(std::array{0.F, 0.F});
                            return std::array{uv[0], 1 - uv[1]};
                          });
    if (uvs.empty()) return;
    surface_.uv_sets.push_back(std::move(uvs));
    surface_.uv_names.push_back(record.child("Name").text());
  }

  void read_colors(const Record& record, bool is_srgb) {
    auto colors =
        per_corner(LayerElement<float, 4>(record, "Colors", "ColorIndex"),
                   [&](const auto& value, std::size_t) {
                     std::array<float, 4> color = value.value_or(std::array{1.F, 1.F, 1.F, 1.F});
                     for (float& part : color) part = std::clamp(part, 0.F, 1.F);
                     for (std::size_t i = 0; is_srgb && i < 3; ++i)
                       color[i] = srgb_to_linear(color[i]);
                     return color;
                   });
    if (!colors.empty()) surface_.color_sets.push_back(std::move(colors));
  }

  /// An engine multiplies the material by the first set of colours. A set that nobody painted is
  /// black, and a modelling program does not show it.
  void keep_from_turning_black() {
    const auto is_black = [](const std::array<float, 4>& c) { return c[0] + c[1] + c[2] == 0; };
    auto& sets = surface_.color_sets;
    if (sets.empty() || !std::ranges::all_of(sets[0], is_black)) return;
    sets.emplace(sets.begin(), surface_.corners.size(), std::array{1.F, 1.F, 1.F, 1.F});
    warnings_.warn(WarningKind::geometry, model_.place(),
                   "its vertex colours are all black, so a white set is put before them");
  }

  void name_other_elements() {
    constexpr std::string_view prefix = "LayerElement";
    for (const Record& element : geometry_.children) {
      if (!element.name.starts_with(prefix)) continue;
      const std::string_view kind = element.name.substr(prefix.size(), 80);
      // Version 6 has a layer of textures and one of UVs for each input of a material.
      if (is_one_of(kind, {"Normal", "Tangent", "Binormal", "Color", "Material", "Texture"}) ||
          kind.ends_with("UV") || kind.ends_with("Textures") ||
          (kind == "Smoothing" && !surface_.normals.empty())) {
        continue;
      }
      const std::string cause = "the mesh's " + std::string(kind) + " layer is not carried";
      const auto any_is_set = [&](std::string_view list) {
        const std::vector<std::int32_t> flags = element.child(list).array<std::int32_t>();
        return std::ranges::any_of(flags, [](std::int32_t flag) { return flag != 0; });
      };
      if (kind == "Hole" && any_is_set("Hole")) {
        warnings_.lose(WarningKind::geometry, model_.place(),
                       "the holes in its polygons are filled");
      } else if (kind == "Smoothing" && any_is_set("Smoothing")) {
        warnings_.lose(WarningKind::geometry, model_.place(),
                       "it has smoothing groups and no normals, so it is shaded flat; export it "
                       "with normals");
      } else {
        warnings_.note(WarningKind::geometry, model_.place(), cause);
      }
    }
  }

  const Object& model_;
  const Record& geometry_;
  std::span<const Vec3f> positions_;
  Mat3d placement_;
  Budget& budget_;
  Warnings& warnings_;
  Surface surface_;
};

}  // namespace

void Surface::trace(std::size_t index, std::span<const Vec3f> positions,
                    std::vector<Vec3d>& outline) const {
  outline.clear();
  for (const CornerNumbers& corner : polygon(index))
    outline.push_back(cast<double>(positions[corner.point]));
}

Surface read_polygons(const Object& model, const Record& geometry, std::span<const Vec3f> positions,
                      Budget& budget, Warnings& warnings) {
  return SurfaceReader(model, geometry, positions, budget, warnings).read_bare();
}

Surface read_surface(const Object& model, const Record& geometry, std::span<const Vec3f> positions,
                     bool has_srgb_colors, Budget& budget, Warnings& warnings) {
  return SurfaceReader(model, geometry, positions, budget, warnings).read(has_srgb_colors);
}

}  // namespace rigor::fbx
