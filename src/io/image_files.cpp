#include "image_files.hpp"

#include <cstdint>
#include <cstdlib>

namespace rigor::detail {
namespace {

/// Whole numbers in a file. Bytes past its end count as zeros.
struct Numbers {
  [[nodiscard]] std::uint64_t byte(std::uint64_t at) const {
    return at < bytes.size() ? static_cast<std::uint8_t>(bytes[at]) : 0U;
  }
  [[nodiscard]] std::uint64_t big_endian(std::uint64_t at, std::uint64_t size) const {
    std::uint64_t number = 0;
    for (std::uint64_t i = 0; i < size; ++i) number = number << 8 | byte(at + i);
    return number;
  }
  [[nodiscard]] std::uint64_t little_endian(std::uint64_t at, std::uint64_t size) const {
    std::uint64_t number = 0;
    for (std::uint64_t i = size; i > 0; --i) number = number << 8 | byte(at + i - 1);
    return number;
  }

  std::string_view bytes;
};

/// A chunk is its length, its type, its data and a checksum. The last is `IEND`.
bool png_is_cut_short(const Numbers& file) {
  for (std::uint64_t at = 8; at + 8 <= file.bytes.size(); at += 12 + file.big_endian(at, 4)) {
    if (file.bytes.substr(at + 4, 4) == "IEND") return false;
  }
  return true;
}

/// The segments before the first scan are skipped, as one may hold a whole thumbnail.
bool jpeg_is_cut_short(const Numbers& file) {
  constexpr std::uint64_t start_of_scan = 0xDA;
  std::uint64_t at = 2;
  while (file.byte(at) == 0xFF && file.byte(at + 1) != start_of_scan)
    at += file.byte(at + 1) == 0xFF ? 1 : 2 + file.big_endian(at + 2, 2);
  return file.bytes.find("\xFF\xD9", at) == std::string_view::npos;
}

bool bmp_is_cut_short(const Numbers& file) {
  const std::uint64_t compression = file.little_endian(30, 4);
  if (file.little_endian(14, 4) < 40 || (compression != 0 && compression != 3)) return false;
  const std::uint64_t row_bits = file.little_endian(18, 4) * file.little_endian(28, 2);
  const auto rows = static_cast<double>(
      std::abs(std::int64_t{static_cast<std::int32_t>(file.little_endian(22, 4))}));
  // Rows are padded to four bytes, but for the last in some files.
  const std::uint64_t padded_row = (row_bits + 31) / 32 * 4;
  const std::uint64_t with_last_row = file.little_endian(10, 4) + (row_bits + 7) / 8;
  return static_cast<double>(with_last_row) + (rows - 1) * static_cast<double>(padded_row) >
         static_cast<double>(file.bytes.size());
}

/// The format has no signature, so a header that makes no sense is taken for another format's.
bool tga_is_cut_short(const Numbers& file) {
  constexpr std::uint64_t run_length_flag = 8;
  const std::uint64_t type = file.byte(2) & ~run_length_flag;
  const std::uint64_t pixel_size = (file.byte(16) + 7) / 8;
  if (file.byte(1) > 1 || type < 1 || type > 3 || pixel_size < 1 || pixel_size > 4) return false;

  const std::uint64_t palette = file.byte(1) * file.little_endian(5, 2) * ((file.byte(7) + 7) / 8);
  const std::uint64_t pixels = file.little_endian(12, 2) * file.little_endian(14, 2);
  std::uint64_t at = 18 + file.byte(0) + palette;
  if (type == file.byte(2)) return at + pixels * pixel_size > file.bytes.size();
  for (std::uint64_t done = 0; done < pixels && at <= file.bytes.size();) {
    const std::uint64_t count = (file.byte(at) & 0x7F) + 1;
    const bool repeats = file.byte(at) >= 0x80;
    at += 1 + pixel_size * (repeats ? 1 : count);
    done += count;
  }
  return at > file.bytes.size();
}

}  // namespace

bool is_cut_short(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1a\n")) return png_is_cut_short({bytes});
  if (bytes.starts_with("\xFF\xD8\xFF")) return jpeg_is_cut_short({bytes});
  if (bytes.starts_with("BM")) return bmp_is_cut_short({bytes});
  return tga_is_cut_short({bytes});
}

}  // namespace rigor::detail
