#include "packing/quantise.hpp"

namespace rigor::detail {

void write_segment(std::span<const Quantiser> quantisers, std::span<const std::uint32_t> codes,
                   PackedTables& tables) {
  const std::size_t padded_channels = tables.ranges.size();
  std::vector<std::uint8_t>& bytes = tables.segment_bytes;
  const std::size_t first_byte = bytes.size();
  bytes.resize(first_byte + segment_header_bytes(padded_channels));

  std::uint8_t* const ends = &bytes[first_byte + 1];
  std::size_t row_bits = 0;
  std::size_t end = 0;
  for (std::size_t i = 0; i < padded_channels; ++i) {
    if (i % channels_per_quad == 0) end %= 8;
    if (i < quantisers.size()) {
      end += quantisers[i].width();
      row_bits += quantisers[i].width();
      ends[padded_channels + i] = quantisers[i].base();
      ends[2 * padded_channels + i] = quantisers[i].extent();
    }
    ends[i] = static_cast<std::uint8_t>(end);
  }

  for (; !codes.empty(); codes = codes.subspan(quantisers.size())) {
    std::uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (std::size_t i = 0; i < quantisers.size(); ++i) {
      pending |= codes[i] << pending_bits;
      for (pending_bits += quantisers[i].width(); pending_bits >= 8;
           pending_bits -= 8, pending >>= 8)
        bytes.push_back(static_cast<std::uint8_t>(pending));
    }
    if (pending_bits > 0) bytes.push_back(static_cast<std::uint8_t>(pending));
  }
  tables.segments.push_back(
      {static_cast<std::uint32_t>(first_byte), static_cast<std::uint32_t>((row_bits + 7) / 8)});
}

}  // namespace rigor::detail
