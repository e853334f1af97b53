#include "fbx/objects/objects.hpp"

#include <algorithm>
#include <array>

#include "rigor/io/detail/refusal.hpp"

namespace rigor::fbx {

std::string plain_text(const Record& record, std::string_view text) {
  if (!record.ascii) return std::string(text);
  // The ampersand itself is not escaped.
  constexpr std::array<std::pair<std::string_view, char>, 3> escapes{
      {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}}};
  std::string plain;
  while (!text.empty()) {
    const auto escape = std::ranges::find_if(
        escapes, [&](const auto& entry) { return text.starts_with(entry.first); });
    plain += escape == escapes.end() ? text[0] : escape->second;
    text.remove_prefix(escape == escapes.end() ? 1 : escape->first.size());
  }
  return plain;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  const Record& list = owner.child("Properties70");
  const std::span<const Record> properties = (list ? list : owner.child("Properties60")).children;
  own_.reserve(properties.size());
  for (const Record& property : properties) {
    if (property.values.size() > value_index(property)) own_.push_back(&property);
  }
  // Of two with one name, the later comes first and so is the one that is found.
  std::sort(own_.begin(), own_.end(), [](const Record* a, const Record* b) {
    return std::pair(a->text(), b) < std::pair(b->text(), a);
  });
}

const Record* Properties::find(std::string_view name) const {
  const Record* const own = find_own(name);
  return own || !defaults_ ? own : defaults_->find_own(name);
}

const Record* Properties::find_own(std::string_view name) const {
  const auto found = std::partition_point(own_.begin(), own_.end(),
                                          [&](const Record* p) { return p->text() < name; });
  return found != own_.end() && (*found)->text() == name ? *found : nullptr;
}

double Properties::number(std::string_view name, double fallback) const {
  const Record* const property = find(name);
  return property ? property->number(value_index(*property)) : fallback;
}

std::int64_t Properties::integer(std::string_view name, std::int64_t fallback) const {
  const Record* const property = find(name);
  return property ? property->integer(value_index(*property)) : fallback;
}

Vec3d Properties::vector(std::string_view name, const Vec3d& fallback) const {
  const Record* const property = find(name);
  if (!property) return fallback;
  return {property->number(value_index(*property)), property->number(value_index(*property) + 1),
          property->number(value_index(*property) + 2)};
}

std::string_view Properties::text(std::string_view name) const {
  const Record* const property = find(name);
  return property ? property->text(value_index(*property)) : std::string_view();
}

std::string Object::name() const { return plain_text(*record, bare_name(*record, 1)); }

std::string Object::place() const {
  std::string_view bare = bare_name(*record, 1);
  if (is_one_of(type(), {"Texture", "Video"})) bare.remove_prefix(bare.find_last_of("/\\") + 1);
  bare = bare.substr(0, 80);
  const std::string label = bare.empty() ? std::to_string(index) : '"' + std::string(bare) + '"';
  return std::string(type().substr(0, 80)) + ' ' + label;
}

std::string Object::named_place() const {
  const Object* const model = name().empty() ? owner("Model") : nullptr;
  return (model ? *model : *this).place();
}

std::vector<const Object*> Object::sources_of(std::string_view source_type,
                                              std::string_view source_subtype) const {
  std::vector<const Object*> found;
  for (const Link& link : sources) {
    if (link.object->type() != source_type) continue;
    if (source_subtype.empty() || link.object->subtype() == source_subtype)
      found.push_back(link.object);
  }
  return found;
}

const Object* Object::owner(std::string_view owner_type) const {
  for (const Link& link : destinations) {
    if (link.property.empty() && link.object->type() == owner_type) return link.object;
  }
  return nullptr;
}

Scene::Scene(std::string_view bytes, Warnings& warnings)
    : tree_(bytes), settings_(tree_.root.child("GlobalSettings")) {
  for (const Record& definition : tree_.root.child("Definitions").children) {
    templates_.emplace(definition.text(), Properties(definition.child("PropertyTemplate")));
  }
  read_objects();
  connect(warnings);
}

std::span<const Object* const> Scene::objects_of(std::string_view type) const {
  const auto found = by_type_.find(type);
  return found == by_type_.end() ? std::span<const Object* const>() : found->second;
}

bool Scene::is_from_blender() const {
  const auto names_blender = [](const Record& owner) {
    return owner.child("Creator").text().starts_with("Blender");
  };
  return names_blender(tree_.root) || names_blender(tree_.root.child("FBXHeaderExtension"));
}

bool Scene::is_from_maya() const {
  const auto names_maya = [](const Record& owner) {
    return Properties(owner.child("SceneInfo")).text("LastSaved|ApplicationName") == "Maya";
  };
  return names_maya(tree_.root) || names_maya(tree_.root.child("FBXHeaderExtension"));
}

void Scene::read_objects() {
  const std::span<const Record> records = required_section(tree_.root, "Objects").children;
  objects_.reserve(records.size());  // So that they never move.
  for (const Record& record : records) {
    if (record.values.empty()) continue;
    const auto defaults = templates_.find(record.name);
    std::vector<const Object*>& of_type = by_type_[record.name];
    objects_.push_back({.record = &record,
                        .properties = Properties(
                            record, defaults == templates_.end() ? nullptr : &defaults->second),
                        .index = static_cast<std::uint32_t>(of_type.size())});
    of_type.push_back(&objects_.back());
  }
}

void Scene::connect(Warnings& warnings) {
  using Entry = std::pair<std::int64_t, Object*>;
  std::vector<Entry> by_id;
  by_id.reserve(objects_.size());
  for (Object& object : objects_) by_id.emplace_back(object.record->integer(), &object);
  std::ranges::sort(by_id);
  for (std::size_t i = 1; i < by_id.size(); ++i) {
    if (by_id[i].first != by_id[i - 1].first) continue;
    warnings.warn(WarningKind::file, by_id[i].second->place(),
                  "an earlier object has the same id, and takes its connections");
  }
  const auto find = [&](std::int64_t id) -> Object* {
    constexpr std::int64_t root_id = 0;
    const auto found = std::ranges::lower_bound(by_id, id, {}, &Entry::first);
    return id != root_id && found != by_id.end() && found->first == id ? found->second : nullptr;
  };

  for (const Record& connection : required_section(tree_.root, "Connections").children) {
    // Each end is an object (O), given by its id, or a property (P), which adds its name.
    const std::string_view ends = connection.text();
    const std::size_t second = ends.starts_with('P') ? 3 : 2;
    Object* const source = find(connection.integer(1));
    Object* const destination = find(connection.integer(second));
    if (!source || !destination) continue;
    if (ends.starts_with('P')) {
      warnings.warn(WarningKind::file, destination->place(),
                    "a connection from a property is not evaluated");
      continue;
    }
    const std::string_view property = connection.text(second + 1);
    source->destinations.push_back({destination, property});
    destination->sources.push_back({source, property});
  }
}

void Budget::refuse(const Object& object) const {
  throw detail::Refusal(error_at(object.place(), refusal_, ErrorKind::limit));
}

}  // namespace rigor::fbx
