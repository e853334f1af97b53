/// A material has three forms: the document's, the runtime's and the file's. Their members have the
/// same names, and their enumerations the same values, so one function copies between any two.
#pragma once

namespace rigor::detail {

template <class To, class From>
void assign_cast(To& to, const From& from) {
  to = static_cast<To>(from);
}

/// All but the name and the textures.
template <class From, class To>
void copy_factors(const From& from, To& to) {
  to.base_color = from.base_color;
  to.metallic = from.metallic;
  to.roughness = from.roughness;
  to.emissive = from.emissive;
  to.emissive_strength = from.emissive_strength;
  to.normal_scale = from.normal_scale;
  to.occlusion_strength = from.occlusion_strength;
  to.transmission = from.transmission;
  to.alpha_cutoff = from.alpha_cutoff;
  assign_cast(to.alpha_mode, from.alpha_mode);
  assign_cast(to.double_sided, from.double_sided);
  assign_cast(to.unlit, from.unlit);
}

template <class From, class To>
void copy_sampler(const From& from, To& to) {
  assign_cast(to.wrap_u, from.wrap_u);
  assign_cast(to.wrap_v, from.wrap_v);
  assign_cast(to.magnify, from.magnify);
  assign_cast(to.minify, from.minify);
}

template <class From, class To>
void copy_uv_transform(const From& from, To& to) {
  to.offset = from.offset;
  to.rotation = from.rotation;
  to.scale = from.scale;
}

}  // namespace rigor::detail
