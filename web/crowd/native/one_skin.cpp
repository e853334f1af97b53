#include "native/one_skin.hpp"

namespace rigor::web {

Result<OneSkin> merge_skins(const Rig& rig) {
  constexpr std::size_t most_entries = 65536;  // A vertex names an entry in 16 bits.
  std::vector<std::uint32_t> joints;
  std::vector<Affinef> inverse_binds;
  std::vector<std::vector<std::uint32_t>> entries_of_joint(rig.skeleton().size());
  const auto entry_for = [&](std::uint32_t joint, const Affinef& inverse_bind) {
    for (const std::uint32_t entry : entries_of_joint[joint]) {
      if (inverse_binds[entry] == inverse_bind) return entry;
    }
    joints.push_back(joint);
    inverse_binds.push_back(inverse_bind);
    return entries_of_joint[joint].emplace_back(joints.size() - 1);
  };

  std::vector<std::vector<std::uint32_t>> entries;
  for (const RigMesh& mesh : rig.meshes()) {
    const Skin* const own = mesh.skin ? &rig.skins()[*mesh.skin] : nullptr;
    std::vector<std::uint32_t>& moved = entries.emplace_back(own != nullptr ? own->size() : 1);
    for (const EntryBounds& used : mesh.bounds) {
      moved[used.entry] = own != nullptr
                              ? entry_for(own->joints()[used.entry], own->inverse_bind(used.entry))
                              : entry_for(mesh.joint, {});
    }
  }
  if (joints.empty())
    return Error{"it has no meshes. Give a file of clips in the option \"clips\""};
  if (joints.size() > most_entries) return Error{"its meshes follow more than 65,536 joints"};
  Result<Skin> skin = Skin::build(rig.skeleton(), joints, inverse_binds);
  if (!skin) return skin.error();
  return OneSkin{*std::move(skin), std::move(entries)};
}

}  // namespace rigor::web
