/// Pictures of transforms and rigs as SVG, and pages about them as HTML. Each function returns one
/// whole, self-contained document in UTF-8.
#pragma once

#include "rigor/draw/pages.hpp"
#include "rigor/draw/pictures.hpp"
