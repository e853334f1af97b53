#include "fbx/materials/pixels.hpp"
#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

using testing::FloatNear;

/// A square with one material.
struct Painted : SquareFbx {
  explicit Painted(const FbxProperties& properties = {})
      : material(file.object("Material", "paint", "", properties)) {
    file.connect(material, node);
  }

  FbxWriter::Id texture(const std::string& input, const std::vector<Rgba>& row) {
    return file.texture(material, input, input + ".tga", tga_of(row));
  }

  const doc::Material& read() {
    document = document_of(file);
    return document.materials.at(0);
  }

  [[nodiscard]] std::vector<Rgba> pixels(const doc::TextureSlot& slot) const {
    const std::string& bytes = image_of(document, slot);
    EXPECT_THAT(bytes, testing::StartsWith("\x89PNG"));
    std::uint64_t allowance = 100;
    return fbx::decode_image(bytes, allowance).data;
  }

  FbxWriter::Id material;
  Document document;
};

Rgba grey_pixel(std::uint8_t level) { return {level, level, level, 255}; }

auto IsColour(float r, float g, float b, float a) {
  return ElementsAre(FloatNear(r, 1e-6F), FloatNear(g, 1e-6F), FloatNear(b, 1e-6F),
                     FloatNear(a, 1e-6F));
}

TEST(FbxMaterial, PhongKeepsItsColourOpacityGlowAndShine) {
  Painted phong({{"DiffuseColor", {1, 0.5, 0}},
                 {"DiffuseFactor", 0.8},
                 {"TransparentColor", {1, 1, 1}},
                 {"TransparencyFactor", 0.7},
                 {"EmissiveColor", {1, 0.5, 0}},
                 {"EmissiveFactor", 4},
                 {"ShininessExponent", 30}});
  const doc::Material& material = phong.read();
  EXPECT_EQ(material.name, "paint");
  EXPECT_THAT(material.base_color, IsColour(0.8F, 0.4F, 0, 0.3F));
  EXPECT_EQ(material.alpha_mode, doc::AlphaMode::blend);
  EXPECT_EQ(material.emissive * material.emissive_strength, (Vec3f{4, 2, 0}));
  EXPECT_FLOAT_EQ(material.roughness, 0.5F);
  EXPECT_EQ(material.metallic, 0);
  EXPECT_THAT(phong.document.warnings, IsEmpty());
}

TEST(FbxMaterial, MayasLambertIsMattAndOpaqueThoughItsTransparencyFactorIsOne) {
  Painted lambert({{"TransparencyFactor", 1}});
  lambert.file[lambert.material].add("ShadingModel", {"lambert"});
  EXPECT_EQ(lambert.read().alpha_mode, doc::AlphaMode::opaque);
  EXPECT_EQ(lambert.read().roughness, 1);
}

TEST(FbxMaterial, BlendersPhongIsItsPrincipledMaterial) {
  Painted blender({{"Shininess", 49}, {"ReflectionFactor", 0.6}, {"TransparencyFactor", 0.25}});
  blender.file.root()["FBXHeaderExtension"].add("Creator", {"Blender (stable FBX IO)"});
  const doc::Material& material = blender.read();
  EXPECT_FLOAT_EQ(material.roughness, 0.3F);
  EXPECT_FLOAT_EQ(material.metallic, 0.6F);
  EXPECT_FLOAT_EQ(material.base_color[3], 0.75F);
}

TEST(FbxMaterial, AValueThatEqualsItsTemplatesIsLeftOutByBlenderAndStillCounts) {
  Painted metal;
  metal.file.root()["FBXHeaderExtension"].add("Creator", {"Blender (stable FBX IO)"});
  metal.file.property_template("Material", {{"ReflectionFactor", 1}});
  EXPECT_EQ(metal.read().metallic, 1);
}

TEST(FbxMaterial, EveryPhysicalKindGivesItsFactorsAndItsTextures) {
  struct Kind {
    std::string prefix, colour, roughness, metalness, colour_map, roughness_map, metalness_map,
        normal_map;
  };
  const std::vector<Kind> kinds{
      {"Maya|", "baseColor", "specularRoughness", "metalness", "baseColor", "specularRoughness",
       "metalness", "normalCamera"},
      {"Maya|", "base_color", "roughness", "metallic", "TEX_color_map", "TEX_roughness_map",
       "TEX_metallic_map", "TEX_normal_map"},
      {"3dsMax|Parameters|", "base_color", "roughness", "metalness", "base_color_map",
       "roughness_map", "metalness_map", "bump_map"},
      {"3dsMax|Parameters|", "base_color", "specular_roughness", "base_metalness", "base_color_map",
       "specular_roughness_map", "base_metalness_map", "geometry_normal_map"},
      {"3dsMax|main|", "basecolor", "roughness", "metalness", "base_color_map", "roughness_map",
       "metalness_map", "norm_map"},
      {"3dsMax|main|", "baseColor", "roughness", "metalness", "baseColorMap", "roughnessMap",
       "metalnessMap", "normalMap"}};
  for (const Kind& kind : kinds) {
    SCOPED_TRACE(kind.prefix + kind.normal_map);
    FbxProperties properties{{kind.prefix + kind.colour, {0.1, 0.2, 0.3}},
                             {kind.prefix + kind.roughness, 0.4},
                             {kind.prefix + kind.metalness, 0.5},
                             {"DiffuseColor", {1, 0, 0}}};
    if (&kind == &kinds.back()) properties.emplace_back("3dsMax|main|alphaMode", 1);
    Painted painted(properties);
    const doc::Material plain = painted.read();
    EXPECT_THAT(plain.base_color, IsColour(0.1F, 0.2F, 0.3F, 1));
    EXPECT_EQ(std::pair(plain.roughness, plain.metallic), std::pair(0.4F, 0.5F));

    painted.texture(kind.prefix + kind.colour_map, {{1, 2, 3, 255}});
    painted.texture(kind.prefix + kind.roughness_map, {grey_pixel(10), grey_pixel(20)});
    painted.texture(kind.prefix + kind.metalness_map, {grey_pixel(30)});
    painted.texture(kind.prefix + kind.normal_map, {{120, 130, 250, 255}});
    const doc::Material& textured = painted.read();
    EXPECT_THAT(textured.base_color, IsColour(1, 1, 1, 1));
    EXPECT_EQ(std::pair(textured.roughness, textured.metallic), std::pair(1.F, 1.F));
    EXPECT_THAT(painted.pixels(textured.base_color_texture), ElementsAre(Rgba{1, 2, 3, 255}));
    EXPECT_THAT(painted.pixels(textured.metallic_roughness_texture),
                ElementsAre(Rgba{255, 10, 30, 255}, Rgba{255, 20, 30, 255}));
    EXPECT_THAT(painted.pixels(textured.normal_texture), ElementsAre(Rgba{120, 130, 250, 255}));
    EXPECT_THAT(painted.document.warnings, IsEmpty());
  }
}

TEST(FbxMaterial, GlossinessIsInvertedAndASwitchedOffMapIsIgnored) {
  Painted physical({{"3dsMax|Parameters|base_color", {0.5, 0.5, 0.5}},
                    {"3dsMax|Parameters|base_color_map_on", 0},
                    {"3dsMax|Parameters|roughness", 0.75},
                    {"3dsMax|Parameters|roughness_inv", 1}});
  EXPECT_EQ(physical.read().roughness, 0.25F);
  physical.texture("3dsMax|Parameters|roughness_map", {grey_pixel(55)});
  physical.texture("3dsMax|Parameters|base_color_map", {grey_pixel(0)});
  EXPECT_EQ(physical.pixels(physical.read().metallic_roughness_texture).at(0)[1], 200);
  EXPECT_FALSE(physical.read().base_color_texture.texture);
}

TEST(FbxMaterial, OcclusionAndEmissionTexturesAreCarried) {
  Painted stingray({{"Maya|base_color", {1, 1, 1}}, {"Maya|emissive_intensity", 3}});
  stingray.texture("Maya|TEX_ao_map", {grey_pixel(40)});
  stingray.texture("Maya|TEX_emissive_map", {grey_pixel(50)});
  const doc::Material& material = stingray.read();
  EXPECT_THAT(stingray.pixels(material.occlusion_texture), ElementsAre(grey_pixel(40)));
  EXPECT_THAT(stingray.pixels(material.emissive_texture), ElementsAre(grey_pixel(50)));
  EXPECT_EQ(material.emissive * material.emissive_strength, (Vec3f{3, 3, 3}));
}

TEST(FbxMaterial, ATexturedMaterialIsNeverBlack) {
  const FbxProperties black{{"DiffuseColor", {0, 0, 0}}, {"DiffuseFactor", 0}};
  Painted found(black);
  found.texture("DiffuseColor", {grey_pixel(200)});
  found.file.layer_element(found.mesh, "Color", "AllSame", {0, 0, 0, 1});
  EXPECT_THAT(found.read().base_color, IsColour(1, 1, 1, 1));
  const auto& sets = found.document.meshes[0].primitives[0].color_sets;
  EXPECT_THAT(sets.at(0)[0], IsColour(1, 1, 1, 1));
  EXPECT_THAT(sets.at(1)[0], IsColour(0, 0, 0, 1));

  Painted missing(black);
  missing.file.texture(missing.material, "DiffuseColor", "gone.png");
  EXPECT_THAT(missing.read().base_color, IsColour(0.8F, 0.8F, 0.8F, 1));
}

TEST(FbxMaterial, AnOpacityMapGoesIntoTheBaseColoursAlpha) {
  const auto check = [](const std::string& mask, std::uint8_t alpha, doc::AlphaMode mode) {
    Painted painted({{"Opacity", 0}});
    painted.texture("DiffuseColor", {{1, 2, 3, 255}});
    painted.file.texture(painted.material, "TransparentColor", "mask", mask);
    const doc::Material& material = painted.read();
    EXPECT_THAT(painted.pixels(material.base_color_texture),
                ElementsAre(Rgba{1, 2, 3, alpha}, Rgba{1, 2, 3, 255}));
    EXPECT_EQ(material.base_color[3], 1);
    EXPECT_EQ(material.alpha_mode, mode);
  };
  check(bmp_of({grey_pixel(100), grey_pixel(255)}), 100, doc::AlphaMode::blend);
  check(tga_of({{255, 255, 255, 0}, grey_pixel(0)}), 0, doc::AlphaMode::mask);
  check(bmp_of({grey_pixel(255), grey_pixel(255)}), 255, doc::AlphaMode::opaque);
}

TEST(FbxMaterial, AColourTextureWithoutAlphaIsOpaqueThoughItFeedsOpacityToo) {
  Painted painted;
  painted.file.connect(painted.texture("DiffuseColor", {grey_pixel(9)}), painted.material,
                       "TransparentColor");
  EXPECT_EQ(painted.read().alpha_mode, doc::AlphaMode::opaque);
  EXPECT_EQ(painted.document.images.size(), 1);
}

TEST(FbxMaterial, AColourTexturesAlphaDoesNotAddToAPlainOpacity) {
  Painted glass({{"Opacity", 0.3}});
  glass.texture("DiffuseColor", {{1, 2, 3, 0}});
  EXPECT_THAT(glass.pixels(glass.read().base_color_texture), ElementsAre(Rgba{1, 2, 3, 255}));
  EXPECT_THAT(glass.read().base_color, IsColour(1, 1, 1, 0.3F));
  EXPECT_EQ(glass.read().alpha_mode, doc::AlphaMode::blend);
}

TEST(FbxMaterial, ABumpMapBecomesNormalsThatLeanDownhill) {
  Painted painted;
  painted.texture("Bump", {grey_pixel(0), grey_pixel(50), grey_pixel(100), grey_pixel(50)});
  const std::vector<Rgba> normals = painted.pixels(painted.read().normal_texture);
  EXPECT_EQ(normals.at(0), (Rgba{128, 128, 255, 255}));
  EXPECT_LT(normals.at(1)[0], 100);
  EXPECT_GT(normals.at(3)[0], 155);
  EXPECT_THAT(painted.document.warnings, ElementsAre(IsWarning(Severity::warning, "bump map")));
}

TEST(FbxMaterial, ATextureKeepsItsNameWrappingUvSetAndPlacement) {
  for (const double swap : {0, 1}) {
    Painted painted;
    for (const char* const name : {"first", "second"}) {
      painted.file.layer_element(painted.mesh, "UV", "ByVertice", std::vector<double>(8));
      painted.file[painted.mesh].children.back().add("Name", {name});
    }
    const auto texture = painted.texture("DiffuseColor", {grey_pixel(1)});
    for (const FbxProperty& property :
         FbxProperties{{"Scaling", {2, 3, 1}},
                       {"Rotation", {0, 0, 90}},
                       {"Translation", {0.5, 0.25, 0}},
                       {"WrapModeV", 1},
                       {"UVSwap", swap},
                       user_property("UVSet", "KString", {"second"})}) {
      painted.file[texture]["Properties70"].children.push_back(property.record);
    }
    const doc::TextureSlot slot = painted.read().base_color_texture;
    EXPECT_EQ(slot.uv_set, 1);
    EXPECT_EQ(painted.document.textures.at(0).name, "texture");
    EXPECT_EQ(painted.document.textures[0].sampler, (doc::Sampler{.wrap_v = doc::Wrap::clamp}));
    EXPECT_EQ(painted.document.images.at(0).name, "DiffuseColor");

    // In the file, (0.1, 0.2) is scaled to (0.2, 0.6), turned to (-0.6, 0.2) and moved to
    // (-0.1, 0.45). This is KHR_texture_transform's formula for the same point, with v down.
    const auto& [offset, angle, scale] = slot.transform;
    const float u = 0.1F * scale[0];
    const float v = 0.8F * scale[1];
    EXPECT_NEAR(offset[0] + u * std::cos(angle) + v * std::sin(angle), swap == 0 ? -0.1 : 0.45,
                1e-5);
    EXPECT_NEAR(offset[1] - u * std::sin(angle) + v * std::cos(angle), swap == 0 ? 0.55 : 1.1,
                1e-5);
  }
}

TEST(FbxMaterial, ATextureIsFoundByItsPathOrElseByItsName) {
  const ScratchFolder folder;
  for (const char* const name : {"maps/a b.png", "beside.png", "hero.fbm/c.png", "textures/d.png"})
    folder.write(name, one_pixel_png());
  folder.write("e.psd", "8BPS");
  folder.write("e.png", one_pixel_png());
  for (const char* const reference :
       {"maps\\a b.png", "C:\\art\\beside.png", "../../beside.png", "/home/art/hero.fbm/c.png",
        "d.png", "Beside.PNG", "MAPS\\A B.png", "D:\\art\\beside.psd", "D.tga", "e.psd"}) {
    Painted painted;
    painted.file.texture(painted.material, "DiffuseColor", reference);
    const Document document = document_of(*load(folder.write("model.fbx", painted.file.bytes())));
    EXPECT_EQ(image_of(document, document.materials.at(0).base_color_texture), one_pixel_png());
    EXPECT_EQ(document.meshes[0].primitives[0].uv_sets.size(), 1);
  }
}

TEST(FbxMaterial, ATextureInAFolderBesideTheModelsNeedsPermission) {
  const ScratchFolder folder;
  const std::filesystem::path image = folder.write("Textures/skin.png", one_pixel_png());
  for (const char* const reference : {"..\\Textures\\skin.png", "D:\\art\\maps\\skin.png"}) {
    Painted painted;
    painted.file.texture(painted.material, "DiffuseColor", reference);
    const std::filesystem::path model = folder.write("Models/hero.fbx", painted.file.bytes());
    const std::vector<Warning> warnings = read_document(model)->warnings;
    EXPECT_THAT(warnings, ElementsAre(IsWarning(Severity::loss, "--allow-outside-files")));
    EXPECT_EQ(warnings.at(0).kind, WarningKind::texture);
    EXPECT_EQ(warnings[0].message().find('\\'), std::string::npos) << "it names no folder";

    const Document found = *read_document(model, {.allow_outside_files = true});
    EXPECT_THAT(found.warnings, IsEmpty());
    EXPECT_THAT(found.files, ElementsAre(model, std::filesystem::canonical(image)));
  }
}

TEST(FbxMaterial, AnImageThatIsCutShortIsLost) {
  const std::vector<Rgba> row(4, grey_pixel(7));
  const std::string run_length_tga =
      tga_of(row).substr(0, 18).replace(2, 1, "\x0A") + "\x81gray\x81grey";
  // A thumbnail that ends in a marker of its own, and then the image's scan.
  const std::string jpeg("\xFF\xD8\xFF\xE1\0\4\xFF\xD9\xFF\xDA\0\2 scan\xFF\xD9", 19);
  for (const std::string& whole :
       {tga_of(row), run_length_tga, bmp_of(row), one_pixel_png(), jpeg}) {
    const auto warnings = [](const std::string& bytes) {
      Painted painted;
      painted.file.texture(painted.material, "DiffuseColor", "image", bytes);
      return document_of(painted.file).warnings;
    };
    EXPECT_THAT(warnings(whole), IsEmpty());
    EXPECT_THAT(warnings(whole.substr(0, whole.size() - 5)),
                ElementsAre(IsWarning(Severity::loss, "cut short")));
  }
}

TEST(FbxMaterial, ATextureThatCannotBeCarriedLeavesTheColourAndAWarning) {
  const ScratchFolder folder;
  folder.write("outside.png", one_pixel_png());
  folder.write("model/new.dds", "DDS and then some more bytes");
  folder.write("model/vast.tga", tga_of({grey_pixel(1)}).replace(12, 4, "\xff\x7f\xff\x7f"));
  const auto warnings = [&](const char* reference, const LoadOptions& options = {}) {
    Painted painted({{"DiffuseColor", {0.5, 0.5, 0.5}}});
    painted.file.texture(painted.material, "DiffuseColor", reference);
    const Document document =
        document_of(*load(folder.write("model/model.fbx", painted.file.bytes()), options));
    EXPECT_EQ(document.materials.at(0).base_color[0], document.images.empty() ? 0.5 : 1);
    return document.warnings;
  };
  const auto IsLost = [](const char* cause) {
    return ElementsAre(IsWarning(Severity::loss, cause));
  };
  EXPECT_THAT(warnings("gone.png"), IsLost("'gone.png' is missing"));
  EXPECT_THAT(warnings("new.dds"), IsLost("'new.dds' is not a PNG, JPEG, TGA or BMP"));
  EXPECT_THAT(warnings("vast.tga"), IsLost("'vast.tga' is damaged"));
  EXPECT_THAT(warnings("../outside.png"), IsLost("outside the model's folder"));
  EXPECT_THAT(warnings("../outside.png", {.allow_outside_files = true}), IsEmpty());
}

TEST(FbxMaterial, WhatHasNoPlaceInTheModelIsNamedOnce) {
  Painted painted({{"Maya|baseColor", {1, 1, 1}}, {"Maya|coat", 0.5}});
  painted.texture("Maya|specularColor", {grey_pixel(1)});
  painted.texture("Maya|sheenColor", {grey_pixel(2)});
  painted.read();
  EXPECT_THAT(painted.document.warnings,
              ElementsAre(IsWarning(Severity::loss, "\"paint\": a clear coat"),
                          IsWarning(Severity::loss, "for sheenColor, specularColor")));
}

TEST(FbxMaterial, AMeshWithoutOneIsNotMetal) {
  SquareFbx square;
  EXPECT_EQ(document_of(square.file).materials.at(0).metallic, 0);
}

}  // namespace
}  // namespace rigor::test
