#include "bvh/read.hpp"

#include <fast_float/fast_float.h>
#include <algorithm>

#include "limits.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::bvh {
namespace {

constexpr std::string_view blanks = " \t\r\n\v\f\x1A";

/// Exporters differ in the case of keywords. `keyword` is in lower case.
bool is_keyword(std::string_view word, std::string_view keyword) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; };
  return std::ranges::equal(word, keyword, {}, lower);
}

/// Splits text into words. A brace is a word of its own, and a colon ends one.
class Words {
 public:
  explicit Words(std::string_view text)
      : text_(text), position_(text.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

  bool at_end() {
    position_ = std::min(text_.find_first_not_of(blanks, position_), text_.size());
    return position_ == text_.size();
  }

  std::string_view next(const std::string& wanted) {
    if (at_end()) refuse("the file is cut short; expected " + wanted);
    const auto is_mark = [](char c) { return c == '{' || c == '}' || c == ':'; };
    const std::size_t start = position_++;
    while (!is_mark(text_[start]) && position_ < text_.size() && !is_mark(text_[position_]) &&
           blanks.find(text_[position_]) == std::string_view::npos) {
      ++position_;
    }
    return text_.substr(start, position_ - start);
  }

  void expect(std::initializer_list<std::string_view> keywords) {
    for (const std::string_view keyword : keywords) {
      const std::string wanted = "'" + std::string(keyword) + "'";
      if (const auto word = next(wanted); !is_keyword(word, keyword)) refuse_word(word, wanted);
    }
  }

  /// Up to a brace or the end of the line, since names may hold spaces and colons.
  std::string name() {
    const std::size_t start = std::min(text_.find_first_not_of(" \t", position_), text_.size());
    position_ = std::min(text_.find_first_of("{\r\n", start), text_.size());
    const std::string_view line = text_.substr(start, position_ - start);
    return std::string(line.substr(0, line.find_last_not_of(blanks) + 1));
  }

  double number() {
    const std::string_view word = next("a number");
    const char* end = word.data() + word.size();
    double value = 0;
    const auto [stop, error] =
        fast_float::from_chars(word.data() + (word[0] == '+' ? 1 : 0), end, value);
    if (error != std::errc{} || stop != end || !(std::abs(value) < 1e30)) {
      refuse_word(word, "a finite number, with a point for its decimals");
    }
    return value;
  }

  /// How many words there are from the next one to the end of its line.
  std::size_t words_on_line() {
    if (at_end()) return 0;
    std::size_t words = 0;
    bool after_blank = true;
    for (std::size_t i = position_; i < text_.size() && text_[i] != '\n' && text_[i] != '\r'; ++i) {
      const bool is_blank = text_[i] <= ' ' && blanks.find(text_[i]) != std::string_view::npos;
      if (after_blank && !is_blank) ++words;
      after_blank = is_blank;
    }
    return words;
  }

  std::size_t count() {
    const double value = number();
    if (value < 0 || value > UINT32_MAX || value != std::floor(value)) refuse("expected a count");
    return static_cast<std::size_t>(value);
  }

  [[noreturn]] void refuse_word(std::string_view word, const std::string& wanted) const {
    refuse("expected " + wanted + ", found '" + std::string(word.substr(0, 40)) + "'");
  }

  [[noreturn]] void refuse(const std::string& cause, ErrorKind kind = ErrorKind::invalid) const {
    const std::string_view before = text_.substr(0, position_);
    const auto breaks =
        std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    throw detail::Refusal(error_at("line " + std::to_string(breaks + 1), cause, kind));
  }

 private:
  std::string_view text_;
  std::size_t position_;
};

/// What one number of a frame drives.
struct Column {
  Part part;
  std::size_t axis;
};

Column read_column(Words& words) {
  constexpr std::array<std::string_view, 3> parts{"rotation", "position", "scale"};
  const std::string wanted = "a channel, such as Xposition or Zrotation";
  const std::string_view word = words.next(wanted);
  const std::size_t axis = std::string_view("XxYyZz").find(word[0]) / 2;
  for (std::size_t part = 0; part < parts.size() && axis < 3; ++part) {
    if (is_keyword(word.substr(1), parts[part])) return {static_cast<Part>(part), axis};
  }
  words.refuse_word(word, wanted);
}

/// A node's columns, in the order that the file declares them, which is their order in a frame.
struct NodeColumns {
  std::uint32_t node;
  std::vector<Column> columns{};
};

/// Reads up to and including the word MOTION, if there is one. Returns whether there is.
bool read_hierarchy(Words& words, std::vector<doc::Node>& nodes, std::vector<NodeColumns>& layout) {
  words.expect({"hierarchy"});
  std::int32_t open = no_parent;
  while (open != no_parent || nodes.empty() || !words.at_end()) {
    const std::string wanted =
        open == no_parent ? "ROOT or MOTION" : "OFFSET, CHANNELS, JOINT, End Site or '}'";
    const std::string_view word = words.next(wanted);
    const auto current = static_cast<std::uint32_t>(open);
    if (open == no_parent && is_keyword(word, "motion")) return true;
    if (is_keyword(word, "root") || is_keyword(word, "joint") ||
        (open != no_parent && is_keyword(word, "end"))) {
      if (nodes.size() == detail::max_nodes) {
        words.refuse("there are more joints than the limit of 16,777,216", ErrorKind::limit);
      }
      std::string name = words.name();
      if (is_keyword(word, "end")) name = nodes[current].name.substr(0, 256) + "_end";
      words.expect({"{"});
      nodes.push_back({std::move(name), open});
      open = static_cast<std::int32_t>(nodes.size() - 1);
    } else if (open != no_parent && word == "}") {
      open = nodes[current].parent;
    } else if (open != no_parent && is_keyword(word, "offset")) {
      nodes[current].rest.translation = {words.number(), words.number(), words.number()};
    } else if (open != no_parent && is_keyword(word, "channels")) {
      if (!layout.empty() && layout.back().node >= current) {
        words.refuse("a joint has one list of channels, before those of its children");
      }
      layout.push_back({current});
      for (std::size_t left = words.count(); left > 0; --left)
        layout.back().columns.push_back(read_column(words));
    } else {
      words.refuse_word(word, wanted);
    }
  }
  return false;
}

/// A position replaces that coordinate of the offset. Angles are degrees, and the one listed last
/// turns a point first.
VQVd read_local(Words& words, VQVd local, std::span<const Column> columns) {
  for (const auto& [part, axis] : columns) {
    const double value = words.number();
    if (part == Part::translation) local.translation[axis] = value;
    if (part == Part::scale) local.scale[axis] = value;
    if (part == Part::rotation) {
      local.rotation = mul(from_axis_angle(Mat3d{}[axis], radians(value)), local.rotation);
    }
  }
  return local;
}

/// An empty track for each part that has a column, in the order of `layout`.
std::vector<Track> make_tracks(std::span<const NodeColumns> layout) {
  std::vector<Track> tracks;
  for (const auto& [node, columns] : layout) {
    for (const Part part : {Part::rotation, Part::translation, Part::scale}) {
      if (std::ranges::count(columns, part, &Column::part) > 0) tracks.push_back({node, part});
    }
  }
  return tracks;
}

void add_key(Track& track, float time, const VQVd& local) {
  if (track.part != Part::rotation) {
    append_value(track.values, track.part == Part::scale ? local.scale : local.translation);
  } else if (track.times.empty()) {
    append_value(track.values, local.rotation);
  } else {
    const Quatd previous = Keys<Quatd>(track).value(track.times.size() - 1);
    append_value(track.values, same_hemisphere(local.rotation, previous));
  }
  track.times.push_back(time);
}

/// A frame time is written with a few digits, such as 0.033333 for 30 frames a second.
double rate_of_frame_time(double seconds) {
  const double whole = std::round(1 / seconds);
  return std::abs(whole * seconds - 1) < 5e-4 ? whole : 1 / seconds;
}

void read_motion(Words& words, std::span<const NodeColumns> layout, const std::string& name,
                 Document& document) {
  words.expect({"frames", ":"});
  const std::size_t promised = words.count();
  words.expect({"frame", "time", ":"});
  double step = words.number();

  doc::Clip clip{.name = name, .tracks = make_tracks(layout)};
  if (step > 1e-6 && step < 1) {
    clip.fps = rate_of_frame_time(step);
    step = 1 / clip.fps;  // Or a long take would drift off its own frames.
  }
  std::size_t width = 0;
  for (const NodeColumns& node : layout) width += node.columns.size();
  std::size_t frames = 0;
  for (; !clip.tracks.empty() && !words.at_end(); ++frames) {
    // Read as one stream, a row with a number too many would scramble every frame after it.
    if (const std::size_t found = words.words_on_line(); found != width) {
      words.refuse("this frame has " + std::to_string(found) + " numbers, and the joints have " +
                   std::to_string(width) + " channels");
    }
    const auto time = static_cast<float>(static_cast<double>(frames) * step);
    if (frames > 0 && !(time > clip.end && step < 1e9)) {
      words.refuse("the Frame Time does not put this frame after the one before");
    }
    clip.end = time;
    auto track = clip.tracks.begin();
    for (const auto& [node, columns] : layout) {
      const VQVd local = read_local(words, document.nodes[node].rest, columns);
      for (; track != clip.tracks.end() && track->joint == node; ++track)
        add_key(*track, time, local);
    }
  }

  const std::string counts =
      "it promises " + std::to_string(promised) + " frames, and has " + std::to_string(frames);
  if (frames < promised && !clip.tracks.empty()) words.refuse("the file is cut short: " + counts);
  if (frames > promised) {
    document.warnings.push_back(
        {WarningKind::motion, Severity::warning, "MOTION", counts + "; all are read"});
  }
  if (frames > 0) document.clips.push_back(std::move(clip));
}

}  // namespace

bool is_bvh(std::string_view bytes) {
  // Without these, UTF-16 is recognised too, and can be refused by name.
  constexpr std::string_view marks_and_blanks{"\xEF\xBB\xBF\xFE\xFF\0 \t\r\n", 10};
  std::string start(bytes.substr(0, 256));
  std::erase_if(start, [&](char c) { return marks_and_blanks.find(c) != std::string_view::npos; });
  return is_keyword(std::string_view(start).substr(0, 9), "hierarchy");
}

Document read(std::string_view text, const LoadOptions& options, const std::string& clip_name) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw detail::Refusal("is text in UTF-16; save it again as UTF-8", ErrorKind::unsupported);
  }
  Document document{.format = "BVH",
                    .space = {.metres_per_unit = options.metres_per_unit.value_or(0.01)},
                    .unit_is_assumed = !options.metres_per_unit,
                    .axes_are_assumed = !options.up};
  if (options.up == UpAxis::z) {
    document.space.up = {0, 0, 1};
    document.space.front = {0, -1, 0};
  }
  if (const std::optional<Error> error = validate(document)) throw detail::Refusal(*error);
  if (document.unit_is_assumed) {
    document.warnings.push_back(
        {WarningKind::space, Severity::warning, "",
         "BVH has no units, so centimetres are assumed; --unit gives another"});
  }
  Words words(text);
  std::vector<NodeColumns> layout;
  if (read_hierarchy(words, document.nodes, layout))
    read_motion(words, layout, clip_name, document);
  return document;
}

}  // namespace rigor::bvh
