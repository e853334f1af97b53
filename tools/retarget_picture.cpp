/// Prints the SVG of docs/retargeting.md: one generated walk, and the same on three other bodies.
#include <cstdio>

#include "person.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/edit.hpp"

namespace rigor::test {
namespace {

constexpr double pixels_per_metre = 105;
constexpr double ground = 262.1;  // No point then lies halfway between two pixels.
constexpr double panel = 215;

struct Subject {
  const char* title;
  const char* remark;
  Build build;
};

/// Seen from the body's right, so that it walks to the reader's right.
void draw_frame(const Person& person, const Document& document, double time, double left,
                double opacity) {
  std::vector<VQVd> locals;
  locals.reserve(document.nodes.size());
  for (const doc::Node& node : document.nodes) locals.push_back(node.rest);
  for (const Track& track : document.clips[0].tracks) evaluate(track, time, locals[track.joint]);
  const std::vector<WorldStated> world =
      detail::world_states(document.nodes, [&](std::uint32_t node) { return locals[node]; });
  const auto x = [&](const std::string& key) {
    return left + world[person[key]].origin.z * pixels_per_metre;
  };
  const auto y = [&](const std::string& key) {
    return ground - world[person[key]].origin.y * pixels_per_metre;
  };
  const auto line = [&](std::initializer_list<const char*> keys, const std::string& side,
                        const char* colour, int width) {
    std::printf("<polyline stroke='%s' stroke-width='%d' points='", colour, width);
    for (const char* key : keys) std::printf("%.0f,%.0f ", x(key + side), y(key + side) - 3);
    std::puts("'/>");
  };
  const auto limbs = [&](const std::string& side, const char* colour) {
    line({"thigh", "shin", "foot", "toe"}, side, colour, 6);
    line({"arm", "forearm", "hand"}, side, colour, 5);
  };
  std::printf("<g opacity='%.2f'>\n", opacity);
  limbs(".L", "#e08a1e");
  line({"hips", "chest", "head"}, "", "#59636e", 10);
  const double head = 0.2 * person.build.trunk * pixels_per_metre;
  std::printf("<circle cx='%.0f' cy='%.0f' r='%.0f' fill='#59636e'/>\n", x("head"),
              y("head") - head, head);
  limbs(".R", "#2a78c8");
  std::puts("</g>");
}

}  // namespace
}  // namespace rigor::test

int main() {
  using namespace rigor::test;
  const std::array<Subject, 4> subjects{
      {{"The clip's own body", "Mixamo's names, a T pose", {}},
       {"Long legs",
        "Unreal's names, an A pose",
        {.thigh = 0.56,
         .shin = 0.58,
         .foot = 0.18,
         .trunk = 0.5,
         .upper_arm = 0.34,
         .forearm = 0.33,
         .spine_joints = 5,
         .names = Names::unreal,
         .arm_drop = 45}},
       {"Short legs, long arms",
        "An IK rig, with loose feet",
        {.thigh = 0.27,
         .shin = 0.24,
         .foot = 0.2,
         .hip_width = 0.14,
         .trunk = 0.7,
         .upper_arm = 0.36,
         .forearm = 0.38,
         .has_loose_feet = true,
         .names = Names::rigify}},
       {"Half the size", "No names, any bone axes",
        Build{.names = Names::none, .axes_seed = 1}.times(0.55)}}};
  Person source;
  source.add_clip(1, [&](double time) { return source.walking(time); });

  std::printf(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %.0f 280' role='img' "
      "font-family='sans-serif' font-size='14' fill='none' stroke-linecap='round' "
      "stroke-linejoin='round'>\n<title>One walk on four bodies</title>\n"
      "<rect width='100%%' height='100%%' fill='#fff'/>\n",
      panel * subjects.size());
  double left = 0;
  for (const Subject& subject : subjects) {
    const Person person(subject.build);
    const auto merged = rigor::edit::merge_clips(person.document, source.document);
    if (!merged) {
      std::fputs(merged.error().message.c_str(), stderr);
      return 1;
    }
    std::printf(
        "<text x='%.0f' y='22' fill='#1f2328' font-weight='bold'>%s</text>\n"
        "<text x='%.0f' y='41' fill='#59636e'>%s</text>\n"
        "<path d='M%.0f %.0fh%.0f' stroke='#8c959f'/>\n",
        left + 14, subject.title, left + 14, subject.remark, left + 14, ground, panel - 28);
    // The left foot is planted through all three.
    draw_frame(person, merged->document, 0.02, left + 70.1, 0.2);
    draw_frame(person, merged->document, 0.3, left + 70.1, 0.4);
    draw_frame(person, merged->document, 0.58, left + 70.1, 1);
    left += panel;
  }
  std::puts("</svg>");
}
