#pragma once

#include <cstddef>
#include <string>

#include "engine/ptx/module.hpp"

// An address cannot show that a[0, 8] is outside an array of 4 rows of 8. So a Python front end puts a call of an empty
// function before each access, which ptxas drops:
//
//     call __warpglass_index_r_2_61_4, (i, j, rows, columns);
//
// The name has r, w or a for the kind of access, the number of indices, the array's name in hexadecimal, and the number
// of parameters.
namespace wg::ptx {

struct IndexCheck {
  char access = 'r';
  std::size_t indices = 0;  ///< The first operands. The others are the extents, which may be more.
  std::string array;
};

/// Turns such a call into the instruction `index`, whose operands are its arguments. Leaves any other call alone.
void recognize_index_check(const Module& module, Instruction& call);
/// Of an `index`. Its `indices` are 0 if it is malformed.
IndexCheck index_check_of(const Instruction& instruction);

}  // namespace wg::ptx
