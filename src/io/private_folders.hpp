#pragma once

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// Exporters name images, takes and more after where they were on the artist's machine, which says
/// who the artist is. This leaves only the file's name of each such path, in names, in properties
/// and in warnings.
void remove_private_folders(Document& document);

}  // namespace rigor::detail
