#include "rigor/io/save.hpp"

#include "gltf/write/write.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "source.hpp"

namespace rigor {
namespace {

Glb write_glb(Document document, const GlbOptions& options) {
  detail::require_valid(document);
  if (options.compress &&
      (gltf::lacks(options, gltf::meshopt_name) || gltf::lacks(options, gltf::quantization_name)))
    throw detail::Refusal(error_at("compress", "it needs an extension that is listed as lacked"));
  document.warnings.clear();
  gltf::conform(document, options);
  Glb glb = gltf::write(document, options);
  glb.warnings.insert(glb.warnings.begin(), document.warnings.begin(), document.warnings.end());
  return glb;
}

}  // namespace

Result<Document> conform_to_gltf(Document document) {
  return detail::catch_refusal({}, [&] {
    detail::require_valid(document);
    gltf::conform(document);
    return std::move(document);
  });
}

Result<Glb> to_glb(const Document& document, const GlbOptions& options) {
  return detail::catch_refusal({}, [&] { return write_glb(document, options); });
}

Result<std::vector<Warning>> save(const Document& document, const std::filesystem::path& path,
                                  const GlbOptions& options) {
  return detail::catch_refusal(path, [&] {
    Glb glb = write_glb(document, options);
    detail::write_file(path, glb.bytes);
    return std::move(glb.warnings);
  });
}

}  // namespace rigor
