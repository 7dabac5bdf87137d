#pragma once

#include <optional>

namespace wg::runtime {

/// This process's place among several that mpirun or srun started together.
struct Rank {
  int index = 0;
  int on_this_machine = 1;  ///< How many of them.
};

/// From the launcher's variables, so it is known before MPI_Init. Nothing for a process that is alone.
std::optional<Rank> mpi_rank();

}  // namespace wg::runtime
