/// Writes a tree of records in either of FBX's two forms. It shares no code with the reader.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace rigor::test {

/// An object's name, which the two forms join to its type in different ways.
struct FbxName {
  std::string type;
  std::string name;
};

/// An embedded file.
struct FbxBlob {
  std::string bytes;
};

/// Floats that an ASCII file writes as their bits, from version 7200.
struct FbxBits {
  std::vector<float> floats;
};

using FbxField = std::variant<std::int64_t, double, char, std::string, FbxName, FbxBlob, FbxBits,
                              std::vector<float>, std::vector<double>, std::vector<std::int32_t>,
                              std::vector<std::int64_t>>;

struct FbxRecord {
  std::string name;
  std::vector<FbxField> fields;
  std::vector<FbxRecord> children;

  /// The new child, until the next is added.
  FbxRecord& add(std::string child_name, std::vector<FbxField> child_fields = {});

  /// The first child of that name, which must exist.
  FbxRecord& operator[](std::string_view child_name);
};

struct FbxEncoding {
  bool ascii = false;
  std::int64_t version = 7500;
  bool deflate = true;
  bool big_endian = false;
};

/// A file that holds the children of `root`.
std::string encode(const FbxRecord& root, const FbxEncoding& encoding);

}  // namespace rigor::test
