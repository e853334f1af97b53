#pragma once

#include <map>

#include "gltf/compress/columns.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {

/// Adds compressed accessors to a file. Columns of one kind and format lie end to end in one view,
/// which keeps the JSON short and suits the codec. Equal columns are stored once.
class Streams {
 public:
  explicit Streams(Writing& writing) : writing_(writing) {}

  /// Returns the index of the accessor. `kind` is any name for what the numbers are, such as
  /// "NORMAL".
  std::size_t add(const std::string& kind, const Column& column, Use use);

  /// Encodes the views. Call it once, last.
  void finish();

 private:
  struct Stream {
    Column column{};
    std::size_t view = 0;
    std::map<std::string, std::size_t> accessors{};  ///< By their bytes.
  };

  Writing& writing_;
  std::map<std::tuple<std::string, ColumnFormat, Use>, Stream> streams_;
};

void compress_meshes(Writing& writing, Streams& streams);
void compress_keys(Writing& writing, Streams& streams);

}  // namespace rigor::gltf
