// MPI's calls between two ranks.

#include <dlfcn.h>

#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "runtime/hooks/mpi/staged.hpp"

namespace wg::runtime::hooks::mpi {
namespace {

/// MPI_STATUS_IGNORE is 0 or 1.
void* status_or(void* status, StatusRoom& own) { return reinterpret_cast<std::uintptr_t>(status) > 1 ? status : &own; }

/// MPI_PROC_NULL, which the ranks at an edge send to.
bool is_no_rank(int destination) { return destination < 0; }

/// The sends and receives on device memory that have started and not yet been waited for.
class Requests {
 public:
  void add(const void* request, Staged buffer, bool receives) {
    if (!buffer.is_on_device()) return;
    const std::scoped_lock lock(mutex_);
    pending_.emplace(handle_at(request, 0), Pending{std::move(buffer), receives});
  }

  /// Finishes those of ours among an array of requests that MPI has completed. Returns whether any is left.
  bool settle(const void* requests, int count) {
    const std::scoped_lock lock(mutex_);
    bool is_any_left = false;
    for (int i = 0; i < count && !pending_.empty(); ++i) {
      const auto found = pending_.find(handle_at(requests, i));
      if (found == pending_.end()) continue;
      int done = 0;
      StatusRoom status{};
      const bool failed = real("MPI_Request_get_status", found->first, &done, &status) != 0;
      if (done != 0 && found->second.receives) found->second.buffer.deliver_received(&status);
      if (done != 0 || failed) pending_.erase(found);
      is_any_left |= done == 0 && !failed;
    }
    return is_any_left;
  }

  void await(const void* requests, int count) {
    while (settle(requests, count)) continue;
  }

  void refuse(const char* call, const void* requests, int count) {
    const std::scoped_lock lock(mutex_);
    for (int i = 0; i < count && !pending_.empty(); ++i) {
      if (pending_.contains(handle_at(requests, i)))
        stop(call,
             "is given a request on device memory, which Warpglass can finish only in MPI_Wait, MPI_Waitall, "
             "MPI_Test or MPI_Testall");
    }
  }

 private:
  struct Pending {
    Staged buffer;
    bool receives = false;
  };

  static Handle handle_at(const void* requests, int index) {
    static const std::size_t size = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr ? sizeof(void*) : sizeof(int);
    Handle handle = 0;
    std::memcpy(&handle, static_cast<const std::byte*>(requests) + index * size, size);
    return handle;
  }

  std::mutex mutex_;
  std::multimap<Handle, Pending> pending_;  ///< Requests that are complete at once may share a handle.
};

Requests& requests() {
  static Requests all;
  return all;
}

int send(const char* call, const void* buffer, int count, Handle type, int to, int tag, Handle ranks) {
  return real(call, Staged(call, buffer, is_no_rank(to) ? 0 : count, type).fetched(), count, type, to, tag, ranks);
}

}  // namespace

extern "C" {

int __wrap_MPI_Send(const void* buffer, int count, Handle type, int to, int tag, Handle ranks) {
  return send("MPI_Send", buffer, count, type, to, tag, ranks);
}

int __wrap_MPI_Ssend(const void* buffer, int count, Handle type, int to, int tag, Handle ranks) {
  return send("MPI_Ssend", buffer, count, type, to, tag, ranks);
}

int __wrap_MPI_Recv(void* buffer, int count, Handle type, int from, int tag, Handle ranks, void* status) {
  Staged in("MPI_Recv", buffer, count, type);
  StatusRoom own{};
  const int error = real("MPI_Recv", in.data(), count, type, from, tag, ranks, status_or(status, own));
  if (error == 0) in.deliver_received(status_or(status, own));
  return error;
}

int __wrap_MPI_Sendrecv(const void* sent, int sent_count, Handle sent_type, int to, int sent_tag, void* buffer,
                        int count, Handle type, int from, int tag, Handle ranks, void* status) {
  Staged out("MPI_Sendrecv", sent, is_no_rank(to) ? 0 : sent_count, sent_type);
  Staged in("MPI_Sendrecv", buffer, count, type);
  StatusRoom own{};
  const int error = real("MPI_Sendrecv", out.fetched(), sent_count, sent_type, to, sent_tag, in.data(), count, type,
                         from, tag, ranks, status_or(status, own));
  if (error == 0) in.deliver_received(status_or(status, own));
  return error;
}

int __wrap_MPI_Isend(const void* buffer, int count, Handle type, int to, int tag, Handle ranks, void* request) {
  Staged out("MPI_Isend", buffer, is_no_rank(to) ? 0 : count, type);
  const int error = real("MPI_Isend", out.fetched(), count, type, to, tag, ranks, request);
  if (error == 0) requests().add(request, std::move(out), false);
  return error;
}

int __wrap_MPI_Irecv(void* buffer, int count, Handle type, int from, int tag, Handle ranks, void* request) {
  Staged in("MPI_Irecv", buffer, count, type);
  const int error = real("MPI_Irecv", in.data(), count, type, from, tag, ranks, request);
  if (error == 0) requests().add(request, std::move(in), true);
  return error;
}

int __wrap_MPI_Wait(void* request, void* status) {
  requests().await(request, 1);
  return real("MPI_Wait", request, status);
}

int __wrap_MPI_Waitall(int count, void* all, void* statuses) {
  requests().await(all, count);
  return real("MPI_Waitall", count, all, statuses);
}

int __wrap_MPI_Test(void* request, int* done, void* status) {
  return requests().settle(request, 1) ? *done = 0 : real("MPI_Test", request, done, status);
}

int __wrap_MPI_Testall(int count, void* all, int* done, void* statuses) {
  return requests().settle(all, count) ? *done = 0 : real("MPI_Testall", count, all, done, statuses);
}

int __wrap_MPI_Waitany(int count, void* all, int* index, void* status) {
  requests().refuse("MPI_Waitany", all, count);
  return real("MPI_Waitany", count, all, index, status);
}

int __wrap_MPI_Testany(int count, void* all, int* index, int* done, void* status) {
  requests().refuse("MPI_Testany", all, count);
  return real("MPI_Testany", count, all, index, done, status);
}

int __wrap_MPI_Waitsome(int count, void* all, int* done, int* indices, void* statuses) {
  requests().refuse("MPI_Waitsome", all, count);
  return real("MPI_Waitsome", count, all, done, indices, statuses);
}

int __wrap_MPI_Testsome(int count, void* all, int* done, int* indices, void* statuses) {
  requests().refuse("MPI_Testsome", all, count);
  return real("MPI_Testsome", count, all, done, indices, statuses);
}

}  // extern "C"

}  // namespace wg::runtime::hooks::mpi
