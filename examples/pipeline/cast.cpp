// The game's side of the pipeline: every character plays the clips of one library, whose keys are
// in memory once.
//
//   cast MOVES.rig CHARACTER.rig...
#include <fstream>
#include <iostream>
#include <iterator>
#include <rigor/runtime.hpp>

namespace {

rigor::Result<rigor::Rig> open_rig(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<std::byte> bytes;
  for (std::istreambuf_iterator<char> next(file), end; next != end; ++next)
    bytes.push_back(static_cast<std::byte>(*next));
  return rigor::Rig::open(std::move(bytes));
}

int fail(const char* path, const rigor::Error& error) {
  std::cerr << path << ": " << error.message << '\n';
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return fail("cast", {"usage: cast MOVES.rig CHARACTER.rig..."});
  const rigor::Result<rigor::Rig> moves = open_rig(argv[1]);
  if (!moves) return fail(argv[1], moves.error());

  for (int i = 2; i < argc; ++i) {
    rigor::Result<rigor::Rig> character = open_rig(argv[i]);
    if (character) character = character->with_clips_of(*moves);
    if (!character) return fail(argv[i], character.error());
    if (character->clips().empty()) continue;

    // A character with longer legs covers more ground in the same clip.
    const rigor::Clip& clip = character->clips().front();
    const rigor::VQf travel = rigor::root_motion(clip, clip.start(), clip.end());
    std::cout << argv[i] << " has " << character->clips().size() << " clips, and goes "
              << length(travel.translation) << " m in " << clip.name() << '\n';
  }
}
