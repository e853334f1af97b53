/// glTF and FBX files in, glTF out.
#pragma once

#include "rigor/io/asset.hpp"
#include "rigor/io/load.hpp"
