/// What riggers call the joints of a human body.
#include <algorithm>

#include "retarget/humanoid.hpp"
#include "rigor/base/detail/names.hpp"

namespace rigor::edit::retargeting {
namespace {

enum class Hand : std::uint8_t { left, right, neither };

/// A name taken apart: `DEF-upper_arm.L.001` is the left `upperarm`.
struct Meaning {
  std::string stem{};  ///< In lower case, without its side, its numbers and its padding.
  Hand side = Hand::neither;
  bool is_helper = false;  ///< A control or a corrective joint, which has no role.
};

/// The words of a name in lower case. `LHipJoint2` has "l", "hip" and "joint".
std::vector<std::string> words_of(std::string_view name) {
  const auto is_upper = [&](std::size_t i) { return name[i] >= 'A' && name[i] <= 'Z'; };
  const auto is_lower = [&](std::size_t i) {
    return i < name.size() && name[i] >= 'a' && name[i] <= 'z';
  };
  std::vector<std::string> words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!is_upper(i) && !is_lower(i)) continue;
    const bool goes_on = i > 0 && (is_lower(i) ? is_upper(i - 1) || is_lower(i - 1)
                                               : is_upper(i - 1) && !is_lower(i + 1));
    if (!goes_on) words.emplace_back();
    words.back() += is_upper(i) ? static_cast<char>(name[i] - 'A' + 'a') : name[i];
  }
  return words;
}

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

Meaning meaning_of(std::string_view name) {
  Meaning meaning;
  for (std::string& word : words_of(detail::without_namespace(name))) {
    for (const std::string_view side : {"left", "right"}) {
      if (word != side.substr(0, 1) && !word.starts_with(side)) continue;
      meaning.side = side == "left" ? Hand::left : Hand::right;
      word.erase(0, side.size());
    }
    meaning.is_helper =
        meaning.is_helper || is_among(word, {"ik", "fk", "ctrl", "control", "mch", "org", "vis",
                                             "pole", "target", "tweak", "twist", "roll", "sec"});
    if (!is_among(word, {"def", "bend", "bind", "bone", "jnt", "joint", "skin", "jj", "bn"}))
      meaning.stem += word;
  }
  return meaning;
}

class NameReader {
 public:
  explicit NameReader(const Figure& figure) : figure_(figure), deforms_(figure.moves_vertices) {
    for (const doc::Node& node : figure.nodes) meanings_.push_back(meaning_of(node.name));
    mark_ancestors(figure.nodes, figure.hierarchy, deforms_);
  }

  [[nodiscard]] Humanoid read() const {
    Humanoid humanoid{.sides = {read_side(Hand::left), read_side(Hand::right)}};
    if (!humanoid.has_limbs()) return humanoid;
    for (doc::Index node = humanoid.sides[0].leg.upper; node && !humanoid.hips;
         node = figure_.parent(*node)) {
      if (means(*node, Hand::neither, {"*hips", "*hip", "*pelvis"})) humanoid.hips = node;
    }
    const doc::Index arms =
        figure_.common_ancestor(*humanoid.sides[0].arm.upper, *humanoid.sides[1].arm.upper);
    humanoid.head = find(Hand::neither, {"*head"}, arms);
    humanoid.neck = find(Hand::neither, {"*neck"});
    if (!humanoid.head) return humanoid;
    humanoid.jaw = find(Hand::neither, {"*jaw", "*jawroot"}, humanoid.head, {"*upperjaw"});
    humanoid.sides[0].eye = find(Hand::left, {"*eye"}, humanoid.head);
    humanoid.sides[1].eye = find(Hand::right, {"*eye"}, humanoid.head);
    return humanoid;
  }

 private:
  [[nodiscard]] bool means(std::uint32_t node, Hand side, Words patterns) const {
    const Meaning& meaning = meanings_[node];
    return meaning.side == side && !meaning.is_helper &&
           std::ranges::any_of(patterns, [&](std::string_view pattern) {
             return detail::fits_pattern(meaning.stem, pattern);
           });
  }

  /// The topmost node with such a name, of those most like a bone of the skin.
  [[nodiscard]] doc::Index find(Hand side, Words patterns, doc::Index below = {},
                                Words but = {}) const {
    const auto rank = [&](std::uint32_t node) {
      return std::array{!figure_.nodes[node].mesh, bool{deforms_[node]},
                        bool{figure_.is_joint[node]}};
    };
    doc::Index best;
    for (const std::uint32_t node :
         below ? figure_.hierarchy.subtree(*below).subspan(1) : figure_.hierarchy.order()) {
      if (!figure_.nodes[node].skin && means(node, side, patterns) && !means(node, side, but) &&
          (!best || rank(node) > rank(*best)))
        best = node;
    }
    return best;
  }

  /// The joint of the bone that ends at `node`. Some files name a joint after the bone that
  /// follows it and others after the hinge, so that `LeftShoulder` may be the upper arm.
  [[nodiscard]] doc::Index joint_above(std::uint32_t node) const {
    doc::Index above = figure_.parent(node);
    while (above && (meanings_[*above].is_helper || figure_.distance(*above, node) == 0))
      above = figure_.parent(*above);
    return above;
  }

  [[nodiscard]] Limb read_arm(Hand side) const {
    Limb arm;
    const Words forearms{"*forearm", "*lowerarm", "*lowarm", "*loarm", "*armlower"};
    arm.lower = find(side, forearms);
    if (!arm.lower) arm.lower = find(side, {"*elbow"});
    if (!arm.lower) return arm;
    arm.upper = find(side, {"*arm", "*armupper", "*shldr"}, {}, forearms);
    if (!arm.upper) arm.upper = joint_above(*arm.lower);
    arm.end = find(side, {"*hand"}, arm.lower);
    if (!arm.end) arm.end = find(side, {"*wrist"}, arm.lower);
    if (!arm.end && figure_.children[*arm.lower].size() == 1)
      arm.end = find(side, {"*palm"}, arm.lower);
    if (!arm.end) arm.end = find(side, {"*hand", "*wrist"});
    // The hand is where the thumb branches off, whatever is called so further on.
    while (arm.end && figure_.is_below(figure_.parent(*arm.end).value_or(*arm.lower), *arm.lower)) {
      const std::uint32_t above = *figure_.parent(*arm.end);
      if (figure_.children[above].size() < 2 || !means(above, side, {"*palm", "*wrist"})) break;
      arm.end = above;
    }
    return arm;
  }

  [[nodiscard]] Limb read_leg(Hand side) const {
    Limb leg;
    const Words thighs{"*thigh", "*upperleg", "*upleg", "*legupper"};
    leg.upper = find(side, thighs);
    leg.lower = find(side, {"*shin", "*calf", "*lowerleg", "*lowleg", "*leglower"});
    if (!leg.lower && leg.upper) leg.lower = find(side, {"*leg"}, leg.upper, thighs);
    if (!leg.lower) leg.lower = find(side, {"*knee"}, leg.upper);
    if (!leg.lower) return leg;
    if (!leg.upper) leg.upper = joint_above(*leg.lower);
    leg.end = find(side, {"*foot", "*ankle"}, leg.lower);
    if (!leg.end) leg.end = find(side, {"*foot", "*ankle"});
    return leg;
  }

  /// The first three joints with the finger's name, past one in the palm. A thumb starts there.
  [[nodiscard]] Finger read_finger(Hand side, std::string_view name, std::uint32_t wrist) const {
    const std::string pattern = '*' + std::string(name) + '*';
    const Words but{"*inhand*", "*carpal*", "*palm*", "*end", "*nub", "*tip", "*leaf"};
    std::vector<std::uint32_t> chain;
    for (doc::Index node = find(side, {pattern}, wrist); node; node = find(side, {pattern}, node)) {
      const bool is_base = name == "thumb" && chain.empty();
      if (is_base || !means(*node, side, but)) chain.push_back(*node);
    }
    Finger finger;
    for (std::size_t i = 0; i < std::min(chain.size(), finger.size()); ++i) finger[i] = chain[i];
    return finger;
  }

  [[nodiscard]] Side read_side(Hand hand) const {
    Side side{.shoulder = find(hand, {"*clavicle", "*collar", "*shoulder"}),
              .arm = read_arm(hand),
              .leg = read_leg(hand)};
    if (side.leg.end) side.toes = find(hand, {"*toe", "*toes", "*toebase", "*ball"}, side.leg.end);
    if (!side.arm.lower) return side;
    const std::array<std::string_view, 5> names{"thumb", "index", "mid", "ring", "pinky"};
    for (std::size_t i = 0; i < names.size(); ++i)
      side.fingers[i] = read_finger(hand, names[i], *side.arm.lower);
    if (!side.fingers[4][0]) side.fingers[4] = read_finger(hand, "little", *side.arm.lower);
    return side;
  }

  const Figure& figure_;
  std::vector<bool> deforms_;  ///< It, or a node below it, moves vertices.
  std::vector<Meaning> meanings_;
};

}  // namespace

Humanoid roles_by_names(const Figure& figure) { return NameReader(figure).read(); }

}  // namespace rigor::edit::retargeting
