#include "runtime/host/ranks.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>

namespace wg::runtime {
namespace {

/// The names of its variables.
struct Launcher {
  const char* rank;
  const char* size;
  const char* local_size;
};

constexpr auto kLaunchers = std::to_array<Launcher>({
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},  // MPICH and its kin.
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE"},
});

int number_in(const char* variable, int otherwise) {
  if (const char* text = std::getenv(variable)) std::from_chars(text, text + std::strlen(text), otherwise);
  return otherwise;
}

}  // namespace

std::optional<Rank> mpi_rank() {
  for (const Launcher& launcher : kLaunchers) {
    const int size = number_in(launcher.size, 0);
    if (size == 1) break;
    if (size > 1) return Rank{number_in(launcher.rank, 0), number_in(launcher.local_size, size)};
  }
  return std::nullopt;
}

}  // namespace wg::runtime
