#include "fbx/container/version6.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "fbx/container/parse.hpp"
#include "rigor/document/detail/viewport_cameras.hpp"

namespace rigor::fbx {
namespace {

using Id = std::int64_t;

Value text_value(std::string_view text) { return Value::of_bytes(Value::Kind::text, text); }

/// The material input that a layer element such as `LayerElementEmissive_Textures` feeds.
std::string texture_input(std::string_view element) {
  constexpr std::string_view prefix = "LayerElement";
  constexpr std::string_view suffix = "Textures";
  if (element == "LayerElementTexture") return "DiffuseColor";
  if (!element.starts_with(prefix) || !element.substr(prefix.size()).ends_with(suffix)) return {};
  std::string input(element.substr(prefix.size(), element.size() - prefix.size() - suffix.size()));
  if (input.ends_with('_')) input.pop_back();
  constexpr std::array colours{"Emissive", "Ambient", "Specular", "Transparent", "Reflection"};
  if (std::find(colours.begin(), colours.end(), input) != colours.end()) return input + "Color";
  return input == "Shininess" ? "ShininessExponent" : input;
}

class Upgrade {
 public:
  explicit Upgrade(std::pmr::memory_resource& storage) : storage_(storage) {}

  Record run(const Record& root) {
    const Record& objects = required_section(root, "Objects");
    const Record& connections = required_section(root, "Connections");
    for (const Record& connection : connections.children) connected_.insert(connection.text(1));
    for (const Record& object : objects.children) add_named(object);
    for (const Record& connection : connections.children) note_link(connection);
    for (const Record& object : objects.children) split(object);
    for (const Record& connection : connections.children) add_connection(connection);
    for (const Record& object : objects.children) connect_textures(object);
    // Settings follow the takes, so a file that has them and no takes is whole.
    const Record& takes =
        root.child("Version5") ? root.child("Takes") : required_section(root, "Takes");
    for (const Record& take : takes.children) {
      if (take.name == "Take") add_take(take);
    }
    return make(root, "", {},
                std::array{root.child("FBXHeaderExtension"), root.child("Creator"),
                           objects.child("SceneInfo"), objects.child("GlobalSettings"),
                           make(objects, "Objects", {}, objects_),
                           make(connections, "Connections", {}, connections_)});
  }

 private:
  /// What an object's name stands for.
  struct Named {
    Id id = 0;
    const Record* record = nullptr;
    const Named* shared_mesh = nullptr;  ///< Of a model whose mesh is another object.
    bool has_attribute = false;          ///< Of a model whose camera or light is another object.
    Id geometry = 0;
    std::set<std::string_view> shapes;
    std::vector<Id> materials;
    std::vector<Id> textures;
  };

  template <class T>
  std::span<const T> keep(std::span<const T> elements) {
    return copy_into(storage_, elements);
  }

  std::string_view keep(const std::string& text) {
    const std::span<const char> kept = keep(std::span(text));
    return {kept.data(), kept.size()};
  }

  /// A record that messages place where `origin` is.
  Record make(const Record& origin, std::string_view name, std::initializer_list<Value> values,
              std::span<const Record> children = {}) {
    return {name, keep(std::span(values)), keep(children), origin.position, origin.ascii};
  }

  /// A property that holds a number.
  Record property(const Record& origin, std::string_view name, const Value& number) {
    return make(origin, "P",
                {text_value(name), text_value({}), text_value({}), text_value({}), number});
  }

  /// An object whose children are `origin`'s.
  Id add_borrowing(const Record& origin, std::string_view type, std::string_view full_name,
                   std::string_view subtype) {
    const Id id = next_id_++;
    objects_.push_back(
        make(origin, type, {Value::of_integer(id), text_value(full_name), text_value(subtype)}));
    objects_.back().children = origin.children;
    return id;
  }

  /// An object that holds only `properties`.
  Id add_new(const Record& origin, std::string_view type, std::string_view name,
             std::string_view subtype, std::span<const Record> properties = {}) {
    const std::string_view full_name =
        origin.ascii && !name.empty() ? keep("::" + std::string(name)) : name;
    const Record list = make(origin, "Properties70", {}, properties);
    const Id id = add_borrowing(origin, type, full_name, subtype);
    objects_.back().children = keep(std::span(&list, 1));
    return id;
  }

  void connect(const Record& origin, Id source, Id destination, std::string_view property = {}) {
    connections_.push_back(
        make(origin, "C",
             {text_value(property.empty() ? "OO" : "OP"), Value::of_integer(source),
              Value::of_integer(destination), text_value(property)}));
  }

  Named* find(std::string_view full_name) {
    const auto found = named_.find(full_name);
    return found == named_.end() ? nullptr : &found->second;
  }

  void add_named(const Record& object) {
    if (object.values.empty() || object.name == "SceneInfo") return;
    const std::string_view name = object.text(0);
    if (detail::is_viewport_camera(bare_name(object, 0)) && object.text(1).starts_with("Camera") &&
        !connected_.contains(name)) {
      return;
    }
    const auto [entry, is_new] = named_.try_emplace(name, Named{next_id_, &object});
    add_borrowing(object, object.name, name, object.text(1));
    // Objects with one name get one id, which is reported as in version 7.
    if (is_new) return;
    objects_.back().values = keep<Value>(std::array{Value::of_integer(entry->second.id),
                                                    text_value(name), text_value(object.text(1))});
  }

  void note_link(const Record& connection) {
    const Named* const source = find(connection.text(1));
    Named* const destination = find(connection.text(2));
    if (connection.text() != "OO" || !source || !destination) return;
    const std::string_view type = source->record->name;
    if (type == "Geometry") destination->shared_mesh = source;
    if (type == "NodeAttribute") destination->has_attribute = true;
    if (type == "Material") destination->materials.push_back(source->id);
    if (type.ends_with("Texture")) destination->textures.push_back(source->id);
  }

  /// Makes objects of the mesh, camera or light that a model holds.
  void split(const Record& object) {
    Named* const named = find(object.text(0));
    if (!named || named->record != &object) return;
    if (object.name == "Geometry") {
      named->geometry = named->id;
      note_shapes(*named);
    }
    if (object.name != "Model" || named->shared_mesh || named->has_attribute) return;
    const std::string_view subtype = object.text(1);
    if (object.child("Vertices")) {
      split_mesh(*named);
    } else if (subtype != "Mesh") {
      const bool is_surface = object.child("Points") || object.child("KnotVector");
      connect(object, add_borrowing(object, is_surface ? "Geometry" : "NodeAttribute", {}, subtype),
              named->id);
    }
  }

  /// Each instance repeats its mesh in full, under one name. Only the first has the deformers.
  void split_mesh(Named& model) {
    const Record& record = *model.record;
    const std::string_view mesh_name = record.child("NodeAttributeName").text();
    const Named* const first = first_instances_.try_emplace(mesh_name, &model).first->second;
    if (first != &model && !mesh_name.empty() && has_same_points(*first->record, record)) {
      model.geometry = first->geometry;
    } else {
      model.geometry = add_borrowing(record, "Geometry", {}, "Mesh");
      note_shapes(model);
    }
    connect(record, model.geometry, model.id);
  }

  static bool has_same_points(const Record& a, const Record& b) {
    const Record& first = a.child("Vertices");
    const Record& second = b.child("Vertices");
    return first.values.size() == second.values.size() && first.values.size() > 1 &&
           first.array<double>() == second.array<double>();
  }

  /// A shape's weight is a property of the model, which a take then animates on the mesh.
  static void note_shapes(Named& owner) {
    for (const Record& shape : owner.record->children) {
      if (shape.name == "Shape") owner.shapes.insert(shape.text());
    }
  }

  void add_connection(const Record& connection) {
    const std::string_view ends = connection.text();
    const std::size_t second = ends.starts_with('P') ? 3 : 2;
    const Named* const source = find(connection.text(1));
    const Named* destination = find(connection.text(second));
    if (!source || !destination) return;
    if (ends.starts_with('P')) {
      connections_.push_back(make(connection, "C",
                                  {text_value(ends), Value::of_integer(source->id), text_value({}),
                                   Value::of_integer(destination->id)}));
      return;
    }
    Id target = destination->id;
    if (source->record->name == "Deformer") {
      if (destination->shared_mesh) destination = destination->shared_mesh;
      if (destination->geometry != 0) target = destination->geometry;
    }
    connect(connection, source->id, target, connection.text(second + 1));
  }

  /// Gives each material the texture that its first textured polygon has, for each input.
  void connect_textures(const Record& object) {
    const Named* const model = find(object.text(0));
    if (!model || model->record != &object || model->textures.empty()) return;
    const auto slots =
        object.child("LayerElementMaterial").child("Materials").array<std::int32_t>();
    std::set<std::string> inputs;
    for (const Record& element : object.children) {
      const std::string input = texture_input(element.name);
      if (input.empty() || !inputs.insert(input).second) continue;
      const auto textures = element.child("TextureId").array<std::int32_t>();
      // A list of one serves every polygon.
      const auto at = [](const std::vector<std::int32_t>& list, std::size_t polygon) {
        return list.empty() ? 0
                            : static_cast<std::size_t>(list[std::min(polygon, list.size() - 1)]);
      };
      constexpr std::size_t most_inputs = 32;
      if (textures.empty() || inputs.size() > most_inputs) continue;
      const std::string_view kept = keep(input);
      for (std::size_t polygon = 0; polygon < std::max(slots.size(), textures.size()); ++polygon) {
        const std::size_t slot = at(slots, polygon);
        const std::size_t texture = at(textures, polygon);
        if (slot < model->materials.size() && texture < model->textures.size() &&
            textured_.emplace(model->materials[slot], kept).second) {
          connect(element, model->textures[texture], model->materials[slot], kept);
        }
      }
    }
  }

  void add_take(const Record& take) {
    std::vector<Record> span;
    if (const Record& time = take.child("LocalTime"); time.values.size() == 2) {
      span = {property(time, "LocalStart", time.values[0]),
              property(time, "LocalStop", time.values[1])};
    }
    const Id stack = add_new(take, "AnimationStack", take.text(), {}, span);
    const Id layer = add_new(take, "AnimationLayer", {}, {});
    connect(take, layer, stack);
    for (const Record& animated : take.children) {
      const Named* const target = animated.children.empty() ? nullptr : find(animated.text());
      if (!target) continue;
      for (const Record& channel : animated.children) {
        if (channel.name == "Channel") add_channel(channel, *target, layer);
      }
    }
  }

  void add_channel(const Record& channel, const Named& target, Id layer) {
    const Named& mesh = target.shared_mesh ? *target.shared_mesh : target;
    if (mesh.shapes.contains(channel.text()))
      return add_curve_node(channel, mesh.geometry, channel.text(), layer);
    if (channel.text() != "Transform")
      return add_curve_node(channel, target.id, channel.text(), layer);
    for (const Record& part : channel.children) {
      if (part.text() == "T") add_curve_node(part, target.id, "Lcl Translation", layer);
      if (part.text() == "R") add_curve_node(part, target.id, "Lcl Rotation", layer);
      if (part.text() == "S") add_curve_node(part, target.id, "Lcl Scaling", layer);
    }
  }

  /// A channel is one curve, or holds a channel for each component.
  void add_curve_node(const Record& channel, Id target, std::string_view name, Id layer) {
    std::vector<std::pair<std::string_view, const Record*>> components;
    const auto add_component = [&](std::string_view component, const Record& curve) {
      if (curve.child("Default") || curve.child("Key"))
        components.emplace_back(keep("d|" + std::string(component)), &curve);
    };
    add_component(name, channel);
    for (const Record& child : channel.children) {
      if (child.name == "Channel") add_component(child.text(), child);
    }
    if (components.empty()) return;

    std::vector<Record> defaults;
    for (const auto& [component, curve] : components) {
      const Record& value = curve->child("Default");
      if (!value.values.empty()) defaults.push_back(property(value, component, value.values[0]));
    }
    const Id node = add_new(channel, "AnimationCurveNode", {}, {}, defaults);
    connect(channel, node, layer);
    connect(channel, node, target, name);
    for (const auto& [component, curve] : components) {
      if (curve->child("Key"))
        connect(*curve, add_borrowing(*curve, "AnimationCurve", {}, {}), node, component);
    }
  }

  std::pmr::memory_resource& storage_;
  Id next_id_ = 1;
  std::vector<Record> objects_;
  std::vector<Record> connections_;
  std::map<std::string_view, Named> named_;
  std::set<std::string_view> connected_;
  std::map<std::string_view, const Named*> first_instances_;
  std::set<std::pair<Id, std::string_view>> textured_;  // Materials and their inputs.
};

}  // namespace

Record upgrade_version6(const Record& root, std::pmr::memory_resource& storage) {
  return Upgrade(storage).run(root);
}

}  // namespace rigor::fbx
