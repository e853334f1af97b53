/// Objects, their properties, and the connections between them.
#pragma once

#include <map>

#include "fbx/container/record.hpp"
#include "fbx/objects/warnings.hpp"
#include "rigor/math/vec3.hpp"

namespace rigor::fbx {

/// Text from `record`, without the escapes that an ASCII file has.
std::string plain_text(const Record& record, std::string_view text);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// A record's properties, with those of its type's template behind them.
class Properties {
 public:
  Properties() = default;
  explicit Properties(const Record& owner, const Properties* defaults = nullptr);

  /// A property's values are its name, two names of types (one in version 6), its flags, and then
  /// what it holds.
  static std::size_t value_index(const Record& property) { return property.name == "P" ? 4 : 3; }

  /// Whether an artist or a script added it, and not the program.
  static bool is_user_defined(const Record& property) {
    return property.text(value_index(property) - 1).find('U') != std::string_view::npos;
  }

  /// Null if neither the object nor its template gives it a value.
  [[nodiscard]] const Record* find(std::string_view name) const;
  /// The same, without the template.
  [[nodiscard]] const Record* find_own(std::string_view name) const;

  [[nodiscard]] double number(std::string_view name, double fallback = 0) const;
  [[nodiscard]] std::int64_t integer(std::string_view name, std::int64_t fallback = 0) const;
  [[nodiscard]] Vec3d vector(std::string_view name, const Vec3d& fallback = {}) const;
  [[nodiscard]] std::string_view text(std::string_view name) const;

  /// Those that the object gives itself, by name.
  [[nodiscard]] std::span<const Record* const> own() const { return own_; }

 private:
  std::vector<const Record*> own_;
  const Properties* defaults_ = nullptr;
};

struct Object;

/// The other end of a connection.
struct Link {
  const Object* object;
  std::string_view property;  ///< Of the destination. Empty if the source feeds the whole object.
};

struct Object {
  const Record* record = nullptr;
  Properties properties;
  std::vector<Link> sources;       ///< What is connected to it, such as a node's children.
  std::vector<Link> destinations;  ///< What it is connected to, such as a node's parent.
  std::uint32_t index = 0;         ///< Among the objects of its type, in the file's order.

  /// Such as "Model" or "Deformer".
  [[nodiscard]] std::string_view type() const { return record->name; }
  /// Such as "LimbNode" or "Skin".
  [[nodiscard]] std::string_view subtype() const { return record->text(2); }
  [[nodiscard]] std::string name() const;
  /// For messages, such as `Model "hip"`.
  [[nodiscard]] std::string place() const;
  /// Attributes and geometry seldom have names, so the node of a nameless one stands for it.
  [[nodiscard]] std::string named_place() const;

  /// The sources of a type, and of a subtype if one is given, in the order of their connections.
  [[nodiscard]] std::vector<const Object*> sources_of(std::string_view source_type,
                                                      std::string_view source_subtype = {}) const;

  /// The first object of a type that it is connected to as a whole, or null.
  [[nodiscard]] const Object* owner(std::string_view owner_type) const;
};

/// Everything in a file, connected. It points into `bytes`, which must outlive it.
class Scene {
 public:
  Scene(std::string_view bytes, Warnings& warnings);

  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] std::span<const Object> objects() const { return objects_; }
  [[nodiscard]] std::span<const Object* const> objects_of(std::string_view type) const;

  /// `GlobalSettings`.
  [[nodiscard]] const Properties& settings() const { return settings_; }

  /// Blender gives some properties a meaning of its own.
  [[nodiscard]] bool is_from_blender() const;
  [[nodiscard]] bool is_from_maya() const;

 private:
  void read_objects();
  void connect(Warnings& warnings);

  Tree tree_;
  std::map<std::string_view, Properties> templates_;
  Properties settings_;
  std::vector<Object> objects_;
  std::map<std::string_view, std::vector<const Object*>> by_type_;
};

/// Bounds work that a small file can multiply, by repeating a curve or by sharing one object among
/// many.
class Budget {
 public:
  /// `refusal` is the cause to give when more than `limit` is spent.
  Budget(std::uint64_t limit, const char* refusal)
      : left_(static_cast<double>(limit)), refusal_(refusal) {}

  template <class Number>
  void spend(Number amount, const Object& object) {
    left_ -= static_cast<double>(amount);
    if (left_ < 0) refuse(object);
  }

 private:
  [[noreturn]] void refuse(const Object& object) const;

  double left_;
  const char* refusal_;
};

}  // namespace rigor::fbx
