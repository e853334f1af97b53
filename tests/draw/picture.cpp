#include "draw/picture.hpp"

#include <algorithm>
#include <sstream>

namespace rigor::test {
namespace {

std::vector<Vec3d> points_of(pugi::xml_node element) {
  if (element.attribute("d").empty()) {
    const bool round = !element.attribute("cx").empty();
    return {{element.attribute(round ? "cx" : "x").as_double(),
             -element.attribute(round ? "cy" : "y").as_double()}};
  }
  std::string data = element.attribute("d").value();
  std::replace_if(
      data.begin(), data.end(), [](char c) { return c >= 'A' && c <= 'Z'; }, ' ');
  std::istringstream numbers(data);
  std::vector<Vec3d> points;
  for (Vec3d p; numbers >> p.x >> p.y;) points.push_back({p.x, -p.y});
  EXPECT_TRUE(numbers.eof()) << data;
  return points;
}

}  // namespace

DrawnTransform typed(std::string_view text) {
  const Result<DrawnTransform> transform = parse_transform(text);
  EXPECT_TRUE(transform) << transform.error().message;
  return transform ? *transform : DrawnTransform{};
}

Asset stretched_arm(std::vector<std::string> names, float stretch, float bend) {
  std::vector<Joint> joints;
  joints.reserve(names.size());
  for (std::string& name : names) {
    const auto parent = static_cast<std::int32_t>(joints.size()) - 1;
    joints.push_back({std::move(name), parent, ScaleRule::classic, {.translation = {1, 0, 0}}});
  }
  joints[0].rest = {.scale = {stretch, 1, 1}};
  joints[1].rest.rotation = from_axis_angle(Vec3f{0, 0, 1}, radians(bend));
  const Mesh mesh{.node = static_cast<std::uint32_t>(joints.size() - 1),
                  .positions = std::make_shared<const std::vector<Vec3f>>(1)};
  return {.path = "arm.glb", .skeleton = *Skeleton::build(std::move(joints)), .meshes = {mesh}};
}

Picture::Picture(const Result<std::string>& svg) {
  EXPECT_TRUE(svg) << svg.error().message;
  EXPECT_TRUE(svg && document_.load_string(svg->c_str()));
}

std::size_t Picture::count(const char* xpath) const { return document_.select_nodes(xpath).size(); }

std::size_t Picture::panels() const { return count("//g[@class='panel']"); }

pugi::xml_node Picture::panel_node(std::size_t panel) const {
  const std::string query = "(//g[@class='panel'])[" + std::to_string(panel + 1) + "]";
  return document_.select_node(query.c_str()).node();
}

std::vector<std::vector<Vec3d>> Picture::marks(std::size_t panel,
                                               const std::string& classes) const {
  std::string query = "svg/*";
  std::istringstream words(classes);
  for (std::string word; words >> word;) {
    query += "[contains(concat(' ', @class, ' '), ' " + word + " ')]";
  }
  std::vector<std::vector<Vec3d>> found;
  for (const pugi::xpath_node& match : panel_node(panel).select_nodes(query.c_str())) {
    found.push_back(points_of(match.node()));
  }
  return found;
}

Affined Picture::end_space(std::size_t panel, double unit) const {
  const std::vector<Vec3d> ruler = marks(panel, "axis start").at(1);
  const double pixels = length(ruler.at(1) - ruler.at(0));
  const std::vector<Vec3d> x = marks(panel, "axis end x").at(0);
  const std::vector<Vec3d> y = marks(panel, "axis end y").at(0);
  return {.x = (x[1] - x[0]) / pixels,
          .y = (y[1] - y[0]) / pixels,
          .origin = (x[0] - ruler[0]) * (unit / pixels)};
}

std::vector<std::string> Picture::texts(std::size_t panel) const {
  // A lone panel's numbers stand beside it.
  const pugi::xml_node scope = panels() == 1 ? document_.root() : panel_node(panel);
  std::vector<std::string> found;
  for (const pugi::xpath_node& text : scope.select_nodes(".//text")) {
    found.emplace_back(text.node().child_value());
  }
  return found;
}

void Picture::expect_tidy() const {
  for (const pugi::xpath_node& text : document_.select_nodes("//text")) {
    EXPECT_THAT(text.node().child_value(),
                testing::Not(testing::AnyOf(testing::HasSubstr("nan"), testing::HasSubstr("inf"))));
  }
  for (const pugi::xpath_node& viewport : document_.select_nodes("//g/svg[not(rect)]")) {
    const double width = viewport.node().attribute("width").as_double();
    const double height = viewport.node().attribute("height").as_double();
    EXPECT_TRUE(width < 1000 && height < 500) << width << " by " << height;
    for (const pugi::xml_node& element : viewport.node().children()) {
      for (const Vec3d& p : points_of(element)) {
        EXPECT_TRUE(p.x >= 0 && p.x <= width && p.y <= 0 && p.y >= -height)
            << element.attribute("class").value() << " at " << p;
      }
    }
  }
}

}  // namespace rigor::test
