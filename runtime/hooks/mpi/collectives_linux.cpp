// MPI's calls that all ranks make together.

#include "runtime/hooks/mpi/staged.hpp"

namespace wg::runtime::hooks::mpi {
namespace {

/// MPI_IN_PLACE is 1 or -1.
bool is_in_place(const void* buffer) {
  const auto value = reinterpret_cast<std::intptr_t>(buffer);
  return value == 1 || value == -1;
}

int ask(const char* question, Handle ranks) {
  int answer = 0;
  real(question, ranks, &answer);
  return answer;
}

int own_rank(Handle ranks) { return ask("MPI_Comm_rank", ranks); }
int rank_count(Handle ranks) { return ask("MPI_Comm_size", ranks); }

int delivered(int error, Staged& buffer) {
  if (error == 0) buffer.deliver();
  return error;
}

}  // namespace

extern "C" {

int __wrap_MPI_Bcast(void* buffer, int count, Handle type, int root, Handle ranks) {
  Staged both("MPI_Bcast", buffer, count, type);
  if (own_rank(ranks) == root) return real("MPI_Bcast", both.fetched(), count, type, root, ranks);
  return delivered(real("MPI_Bcast", both.data(), count, type, root, ranks), both);
}

int __wrap_MPI_Reduce(const void* sent, void* buffer, int count, Handle type, Handle operation, int root,
                      Handle ranks) {
  Staged out("MPI_Reduce", sent, count, type);
  Staged in("MPI_Reduce", buffer, count, type, own_rank(ranks) == root ? 1 : 0);
  if (is_in_place(sent)) in.fetched();
  return delivered(real("MPI_Reduce", out.fetched(), in.data(), count, type, operation, root, ranks), in);
}

int __wrap_MPI_Allreduce(const void* sent, void* buffer, int count, Handle type, Handle operation, Handle ranks) {
  Staged out("MPI_Allreduce", sent, count, type);
  Staged in("MPI_Allreduce", buffer, count, type);
  if (is_in_place(sent)) in.fetched();
  return delivered(real("MPI_Allreduce", out.fetched(), in.data(), count, type, operation, ranks), in);
}

int __wrap_MPI_Scatter(const void* sent, int sent_count, Handle sent_type, void* buffer, int count, Handle type,
                       int root, Handle ranks) {
  Staged out("MPI_Scatter", sent, sent_count, sent_type, own_rank(ranks) == root ? rank_count(ranks) : 0);
  Staged in("MPI_Scatter", buffer, count, type);
  return delivered(real("MPI_Scatter", out.fetched(), sent_count, sent_type, in.data(), count, type, root, ranks), in);
}

int __wrap_MPI_Gather(const void* sent, int sent_count, Handle sent_type, void* buffer, int count, Handle type,
                      int root, Handle ranks) {
  Staged out("MPI_Gather", sent, sent_count, sent_type);
  Staged in("MPI_Gather", buffer, count, type, own_rank(ranks) == root ? rank_count(ranks) : 0);
  if (is_in_place(sent)) in.fetch_piece(root);
  return delivered(real("MPI_Gather", out.fetched(), sent_count, sent_type, in.data(), count, type, root, ranks), in);
}

int __wrap_MPI_Allgather(const void* sent, int sent_count, Handle sent_type, void* buffer, int count, Handle type,
                         Handle ranks) {
  Staged out("MPI_Allgather", sent, sent_count, sent_type);
  Staged in("MPI_Allgather", buffer, count, type, rank_count(ranks));
  if (is_in_place(sent)) in.fetch_piece(own_rank(ranks));
  return delivered(real("MPI_Allgather", out.fetched(), sent_count, sent_type, in.data(), count, type, ranks), in);
}

int __wrap_MPI_Alltoall(const void* sent, int sent_count, Handle sent_type, void* buffer, int count, Handle type,
                        Handle ranks) {
  Staged out("MPI_Alltoall", sent, sent_count, sent_type, rank_count(ranks));
  Staged in("MPI_Alltoall", buffer, count, type, rank_count(ranks));
  if (is_in_place(sent)) in.fetched();
  return delivered(real("MPI_Alltoall", out.fetched(), sent_count, sent_type, in.data(), count, type, ranks), in);
}

}  // extern "C"

}  // namespace wg::runtime::hooks::mpi
