#pragma once

#include "cases.hpp"

namespace rigor::bench {

/// Adds the cases of a game: a whole character with a player and without, crowds of players, and
/// opening a file.
void add_game_cases(std::vector<Case>& cases);

}  // namespace rigor::bench
