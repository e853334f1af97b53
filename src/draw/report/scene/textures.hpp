/// The images of a scene, as large as the page has room for.
#pragma once

#include "rig/paints.hpp"
#include "rigor/io/detail/pixels.hpp"

namespace rigor::draw {

/// Each of the images, at most 1,024 pixels a side. One that cannot be decoded is empty.
std::vector<std::optional<detail::Pixels>> decode_textures(const Paints& paints);

/// A PNG or JPEG file of `pixels`, in base64. They are halved until it takes at most `room` bytes.
/// The artist's own file is never used, since its comments may name the artist's folders.
std::string texture_within(detail::Pixels pixels, std::size_t room);

}  // namespace rigor::draw
