/// Opens a damaged .rig file as a game does, and loads it as the tools do.
#include "runtime/sample_rig.hpp"

#include "rigor/io.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rigor;
  const std::span<const std::byte> input = std::as_bytes(std::span(data, size));
  std::vector<std::byte> bytes(input.begin(), input.end());
  test::set_rig_checksum(bytes);  // Otherwise no change would get past the first check.
  if (const Result<Rig> rig = Rig::open(bytes)) {
    test::play_everything(*rig);
    test::exchange_clips_with_the_sample(*rig);
  }
  const Result<Asset> asset =
      load_from_memory({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (asset) static_cast<void>(to_document(*asset));
  return 0;
}
