#include "rigor/io/detail/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "limits.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void refuse_access(const std::string& cause) {
  throw Refusal(cause, ErrorKind::file_access);
}

/// With forward slashes.
std::string plain_name(std::string_view reference) {
  std::string text(reference);
  if (text.find('\0') != std::string::npos) refuse_access("has a null character in its name");
  std::replace(text.begin(), text.end(), '\\', '/');
  if (text.starts_with("//")) refuse_access("is on a network, and nothing is fetched from one");
  return text;
}

std::string last_system_error() { return std::generic_category().message(errno); }

fs::path without_links(const fs::path& path) {
  std::error_code error;
  fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
  if (error) refuse_access(error.message());
  return real;
}

}  // namespace

std::string to_utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

fs::path from_utf8(std::string_view text) {
  try {
    return std::u8string(text.begin(), text.end());
  } catch (const std::system_error&) {
    // Windows keeps a path as UTF-16, so there any other bytes name no file.
    refuse_access("has a name that is not valid UTF-8");
  }
}

std::string read_file(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse_access("cannot be read: " + error.message());
  if (fs::is_directory(status)) refuse_access("is a folder, not a file");
  if (!fs::is_regular_file(status)) refuse_access("is not a regular file");

  const std::uintmax_t size = fs::file_size(path, error);
  if (error) refuse_access("cannot be read: " + error.message());
  if (size > max_file_bytes) throw Refusal("is larger than the limit of 2 GiB", ErrorKind::limit);

  std::ifstream in(path, std::ios::binary);
  if (!in) refuse_access("cannot be read: " + last_system_error());
  std::string bytes(size, '\0');
  if (!in.read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse_access("cannot be read to its end");
  }
  return bytes;
}

fs::path resolve(const Folder& folder, std::string_view reference) {
  const std::string text = plain_name(reference);
  const fs::path root = without_links(folder.path);
  // Dots go first: after a folder that does not exist, they could lead to a link that is not seen.
  fs::path file = without_links((root / from_utf8(text)).lexically_normal());
  const fs::path inside = file.lexically_relative(root);
  if (!folder.allow_outside_files && (inside.empty() || *inside.begin() == "..")) {
    refuse_access("is outside the model's folder; move it in, or pass --allow-outside-files");
  }
  return file;
}

std::string read_reference(const Folder& folder, std::string_view reference,
                           std::vector<fs::path>& read) {
  if (!folder.read_file) {
    const fs::path path = resolve(folder, reference);
    std::string bytes = read_file(path);
    read.push_back(path);
    return bytes;
  }
  Result<std::string> bytes = folder.read_file(plain_name(reference));
  if (!bytes) refuse_access("cannot be read: " + bytes.error().message);
  return *std::move(bytes);
}

std::string tail_of(std::string_view path, int parts) {
  std::size_t slash = path.size();
  for (; parts > 0 && slash != 0 && slash != std::string_view::npos; --parts)
    slash = path.find_last_of("/\\", slash - 1);
  return std::string(path.substr(path.empty() ? 0 : slash + 1));
}

void write_file(const fs::path& path, std::string_view bytes) {
  const fs::path target = without_links(path);
  // Only such a link could lead a page or a model onto a buffer or an image that some model needs.
  if (target.extension() != path.extension()) {
    refuse_access("cannot be written: it is a link to " + to_utf8(target.filename()) +
                  ", a file of another kind");
  }
  std::error_code error;
  if (fs::exists(target, error) && !fs::is_regular_file(target, error)) {
    refuse_access("cannot be written: it exists and is not a regular file");
  }
  const fs::path temporary =
      target.parent_path() / (".rigor-" + std::to_string(std::random_device{}()) + ".tmp");

  std::ofstream out(temporary, std::ios::binary);
  if (!out) refuse_access("cannot be written: " + last_system_error());
  out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  out.close();
  if (out) fs::rename(temporary, target, error);
  if (!out || error) {
    const std::string cause = out ? error.message() : last_system_error();
    fs::remove(temporary, error);
    refuse_access("cannot be written: " + cause);
  }
}

}  // namespace rigor::detail
