/// The exports that only rigor/three/full has.
#include "native/players.hpp"

namespace rigor::web {

/// In place of `addClips`, for a file of any skeleton.
RIGOR_EXPORT(retargetClips) void retarget_clips(bool skip_missing) {
  const Rig library = or_fail(Rig::open(std::move(setup->input)));
  setup->rig = or_fail(setup->rig->with_clips_of(library, {.skip_missing = skip_missing}));
  setup->clips.assign(setup->rig->clips().begin(), setup->rig->clips().end());
  setup->channels.assign(setup->rig->channels().begin(), setup->rig->channels().end());
}

RIGOR_EXPORT(setFootLock) void set_foot_lock(std::size_t index, bool is_on) {
  players->all[index].set_foot_lock(is_on);
}

}  // namespace rigor::web
