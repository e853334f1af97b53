/// Transforms as people type them.
#include <fmt/format.h>

#include <fast_float/fast_float.h>
#include <algorithm>
#include <cctype>

#include "lessons/panels.hpp"
#include "rigor/base/detail/utf8.hpp"
#include "svg/text.hpp"

namespace rigor {
namespace {

constexpr std::size_t longest_transform = 4096;

/// Brackets separate as commas do, so that a pasted array is a list of numbers.
constexpr std::string_view separators = " \t\r\n,;()[]";

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

/// Takes the minus and degree signs that the pictures print. Empty if it is no number at all.
std::optional<double> read_number(std::string_view word) {
  constexpr std::string_view minus = "−";
  constexpr std::string_view degree = "°";
  if (word.ends_with(degree)) word.remove_suffix(degree.size());
  if (word.starts_with('+')) word.remove_prefix(1);
  const std::string plain =
      word.starts_with(minus) ? '-' + std::string(word.substr(minus.size())) : std::string(word);
  double value = 0;
  const auto [end, error] =
      fast_float::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error == std::errc::invalid_argument || end != plain.data() + plain.size())
    return std::nullopt;
  return error == std::errc{} ? value : std::numeric_limits<double>::infinity();
}

bool only_scales(const DrawnTransform& transform) {
  return transform.parts == VQVd{.scale = transform.parts.scale};
}

/// A step joins the parts for as long as that keeps their order: scale, rotation, translation.
void append(DrawnTransform& transform, const VQVd& step) {
  const bool scales = step.scale != VQVd{}.scale;
  if (transform.afterwards == Affined{} && (!scales || only_scales(transform))) {
    transform.parts = mul<ScaleRule::softimage>(transform.parts, step);
  } else {
    transform.afterwards = mul(transform.afterwards, to_affine(step));
  }
}

class TransformParser {
 public:
  explicit TransformParser(std::string_view text) : text_(text) { advance(0); }

  Result<DrawnTransform> parse() {
    if (word_.empty()) return Error{"a transform cannot be empty: write \"identity\" for none"};
    while (!word_.empty()) {
      const std::string_view verb = take();
      if (std::optional<Error> error = step(verb)) return *error;
      if (draw::undrawable({result_}))
        return point_at(verb, "this takes the transform beyond 1e50");
    }
    return result_;
  }

 private:
  void advance(std::size_t from) {
    const std::size_t start = std::min(text_.find_first_not_of(separators, from), text_.size());
    word_ = text_.substr(start, text_.find_first_of(separators, start) - start);
  }

  [[nodiscard]] std::size_t offset(std::string_view word) const {
    return static_cast<std::size_t>(word.data() - text_.data());
  }

  std::string_view take() {
    const std::string_view taken = word_;
    advance(offset(taken) + taken.size());
    return taken;
  }

  [[nodiscard]] Error point_at(std::string_view word, std::string_view cause) const {
    std::string line(text_);
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
    const auto columns = [](std::string_view part) {
      return detail::characters(draw::legible(part)).size();
    };
    return {fmt::format("{}\n  {}\n  {}{}", cause, draw::legible(line),
                        std::string(columns(text_.substr(0, offset(word))), ' '),
                        std::string(std::max<std::size_t>(columns(word), 1), '^'))};
  }

  /// The numbers after `verb`, which must be as many as one of `counts`.
  Result<std::vector<double>> numbers(std::string_view verb,
                                      std::initializer_list<std::size_t> counts,
                                      std::string_view usage) {
    std::vector<double> values;
    while (const std::optional<double> value = read_number(word_)) {
      if (!std::isfinite(*value))
        return point_at(word_, "this number is not finite, or is out of range");
      if (values.size() == std::max(counts)) return point_at(word_, usage);
      values.push_back(*value);
      take();
    }
    if (std::find(counts.begin(), counts.end(), values.size()) != counts.end()) return values;
    return point_at(word_.empty() || is_verb(word_) ? verb : word_, usage);
  }

  static bool is_verb(std::string_view word) {
    const std::string verb = lower_case(word);
    return verb == "scale" || verb == "rotate" || verb == "translate" || verb == "matrix" ||
           verb == "identity";
  }

  std::optional<Error> step(std::string_view verb) {
    if (!is_verb(verb))
      return point_at(verb, "expected scale, rotate, translate, matrix or identity");
    const std::string name = lower_case(verb);
    if (name == "scale") return scale(verb);
    if (name == "rotate") return rotate(verb);
    if (name == "translate") return translate(verb);
    if (name == "matrix") return matrix(verb);
    return std::nullopt;
  }

  std::optional<Error> scale(std::string_view verb) {
    const auto read = numbers(verb, {1, 2, 3}, "scale takes S, or X,Y, or X,Y,Z");
    if (!read) return read.error();
    const std::vector<double>& v = *read;
    const double z = v.size() == 2 ? 1 : v.back();
    append(result_, {.scale = {v[0], v.size() == 1 ? v[0] : v[1], z}});
    return std::nullopt;
  }

  std::optional<Error> translate(std::string_view verb) {
    const auto read = numbers(verb, {2, 3}, "translate takes X,Y or X,Y,Z");
    if (!read) return read.error();
    const std::vector<double>& v = *read;
    append(result_, {.translation = {v[0], v[1], v.size() == 3 ? v[2] : 0}});
    return std::nullopt;
  }

  std::optional<Error> rotate(std::string_view verb) {
    const auto read =
        numbers(verb, {1, 3}, "rotate takes DEGREES, DEGREES about AXIS, or Euler angles X,Y,Z");
    if (!read) return read.error();
    const std::vector<double>& v = *read;
    if (v.size() == 3) {
      append(result_, {.rotation = from_euler(Vec3d{radians(v[0]), radians(v[1]), radians(v[2])})});
      return std::nullopt;
    }
    const Result<Vec3d> about = lower_case(word_) == "about" ? axis(take()) : Vec3d{0, 0, 1};
    if (!about) return about.error();
    append(result_, {.rotation = from_axis_angle(*about, radians(std::fmod(v[0], 360)))});
    return std::nullopt;
  }

  Result<Vec3d> axis(std::string_view about) {
    const std::size_t named = std::string_view("xyz").find(lower_case(word_));
    if (word_.size() == 1 && named != std::string_view::npos) {
      take();
      return Mat3d{}[named];
    }
    const auto read = numbers(about, {3}, "an axis is x, y, z or X,Y,Z");
    if (!read) return read.error();
    const Vec3d direction{(*read)[0], (*read)[1], (*read)[2]};
    if (direction == Vec3d{}) return point_at(about, "an axis cannot be zero");
    return direction;
  }

  std::optional<Error> matrix(std::string_view verb) {
    const auto read = numbers(
        verb, {6, 12}, "matrix takes the axes and then the origin: 6 numbers in 2D, 12 in 3D");
    if (!read) return read.error();
    const std::size_t width = read->size() == 6 ? 2 : 3;
    const auto row = [&](std::size_t index) {
      const double* v = read->data() + index * width;
      return Vec3d{v[0], v[1], width == 3 ? v[2] : 0};
    };
    const Affined step{row(0), row(1), width == 3 ? row(2) : Vec3d{0, 0, 1}, row(width)};
    if (to_affine(result_) == Affined{} && !draw::undrawable({{.afterwards = step}})) {
      result_ = to_drawn_transform(step);
    } else {
      result_.afterwards = mul(result_.afterwards, step);
    }
    return std::nullopt;
  }

  std::string_view text_;
  std::string_view word_;  ///< The next word, within `text_`. Empty at the end.
  DrawnTransform result_;
};

}  // namespace

Result<DrawnTransform> parse_transform(std::string_view text) {
  if (text.size() > longest_transform) {
    return Error{fmt::format("a transform is at most {} bytes long", longest_transform)};
  }
  return TransformParser(text).parse();
}

}  // namespace rigor
