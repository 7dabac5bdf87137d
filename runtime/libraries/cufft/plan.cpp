// Plans: the calls that make them, size them and set them up.

#include "runtime/libraries/cufft/plan.hpp"

#include <fmt/format.h>

#include <array>

#include "runtime/core/handles.hpp"

namespace wg::runtime::cufft {
namespace {

struct State {
  Handles<Plan> plans{"a plan", "cufftPlan1d or its like"};
};

const char* name_status(Status status) {
  switch (static_cast<int>(status)) {
#define WG_NAME(status) \
  case status:          \
    return #status;
    WG_NAME(CUFFT_INVALID_PLAN)
    WG_NAME(CUFFT_ALLOC_FAILED)
    WG_NAME(CUFFT_INVALID_TYPE)
    WG_NAME(CUFFT_INVALID_VALUE)
    WG_NAME(CUFFT_INTERNAL_ERROR)
    WG_NAME(CUFFT_EXEC_FAILED)
    WG_NAME(CUFFT_SETUP_FAILED)
    WG_NAME(CUFFT_INVALID_SIZE)
    WG_NAME(CUFFT_NOT_SUPPORTED)
#undef WG_NAME
    default:
      return cudaGetErrorName(static_cast<cudaError_t>(status));
  }
}

constexpr library::Library kLibrary{"libcufft.so.12", name_status, CUFFT_INVALID_PLAN, CUFFT_EXEC_FAILED};

/// Reads a call's arguments, which it may refuse.
using Describe = std::function<Problem(Call&)>;

template <class T>
T& out(Call& call, T* pointer) {
  return call.result(pointer, CUFFT_INVALID_VALUE);
}

Describe packed(const Sizes& n, cufftType type, int batch = 1) {
  return [=](Call& /*call*/) { return Problem{Types::of(type), n, batch}; };
}

template <class Int, class... Type>
Describe many(int rank, Int* n, Int* inembed, Int istride, Int idist, Int* onembed, Int ostride, Int odist, Int batch,
              Type... types) {
  return [=](Call& call) {
    if (rank < 1 || rank > 3)
      throw Refusal{CUFFT_INVALID_VALUE, fmt::format("is given rank = {}, but takes 1, 2 or 3 dimensions", rank)};
    const auto sizes = [&](const Int* values, const char* name) {
      call.require_host_pointer(values, name, CUFFT_INVALID_VALUE);
      return Sizes(values, values + rank);
    };
    Problem problem{Types::of(types...), sizes(n, "n"), batch};
    if (inembed == nullptr || onembed == nullptr) return problem;
    problem.input = {sizes(inembed, "inembed"), istride, idist};
    problem.output = {sizes(onembed, "onembed"), ostride, odist};
    return problem;
  };
}

Problem checked(Call& call, const Describe& describe) {
  Problem problem = describe(call);
  problem.check(call);
  return problem;
}

cufftHandle add(Call& call, Plan plan) {
  return static_cast<cufftHandle>(address_of(call.state<State>().plans.add(std::make_shared<Plan>(std::move(plan)))));
}

cufftResult create(const char* name, cufftHandle* handle, const Describe& describe) {
  return call(name, [&](Call& call) { out(call, handle) = add(call, {checked(call, describe)}); });
}

cufftResult make(const char* name, cufftHandle handle, std::size_t* bytes, const Describe& describe) {
  return call(name, [&](Call& call) {
    Plan& plan = plan_of(call, handle);
    if (plan.problem)
      throw Refusal{CUFFT_INVALID_PLAN, "is given a plan that is already made", "Get a new one from cufftCreate."};
    plan.problem = checked(call, describe);
    if (bytes != nullptr) out(call, bytes) = plan.problem->work_bytes();
  });
}

cufftResult estimate(const char* name, std::optional<cufftHandle> handle, std::size_t* bytes,
                     const Describe& describe) {
  return call(name, [&](Call& call) {
    if (handle) plan_of(call, *handle);
    out(call, bytes) = checked(call, describe).work_bytes();
  });
}

}  // namespace

cufftResult call(const char* name, const std::function<void(Call&)>& body) {
  return static_cast<cufftResult>(library::call(kLibrary, name, body));
}

Plan& plan_of(Call& call, cufftHandle handle) { return *call.state<State>().plans.at(pointer_to(handle)); }

const Problem& Plan::made() const {
  if (problem) return *problem;
  throw Refusal{CUFFT_INVALID_PLAN, "is given a plan that is still empty",
                "After cufftCreate, call cufftMakePlan1d or its like."};
}

extern "C" {

cufftResult cufftCreate(cufftHandle* plan) {
  return call(__func__, [&](Call& call) { out(call, plan) = add(call, {}); });
}

cufftResult cufftDestroy(cufftHandle plan) {
  return call(__func__, [&](Call& call) { call.state<State>().plans.remove(pointer_to(plan), call.site()); });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return call(__func__, [&](Call& call) { plan_of(call, plan).stream = stream; });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int /*automatic*/) {
  return call(__func__, [&](Call& call) { plan_of(call, plan); });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* /*area*/) {
  return call(__func__, [&](Call& call) { plan_of(call, plan); });
}

cufftResult cufftGetSize(cufftHandle plan, std::size_t* bytes) {
  return call(__func__, [&](Call& call) { out(call, bytes) = plan_of(call, plan).made().work_bytes(); });
}

cufftResult cufftGetVersion(int* version) {
  return call(__func__, [&](Call& call) { out(call, version) = CUFFT_VERSION; });
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  return call(__func__, [&](Call& call) {
    if (type > PATCH_LEVEL) throw Refusal{CUFFT_INVALID_TYPE, "is given a property that it does not know"};
    out(call, value) = std::array{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}[type];
  });
}

cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch) {
  return create(__func__, plan, packed({nx}, type, batch));
}

cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type) {
  return create(__func__, plan, packed({nx, ny}, type));
}

cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type) {
  return create(__func__, plan, packed({nx, ny, nz}, type));
}

cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                          int ostride, int odist, cufftType type, int batch) {
  return create(__func__, plan, many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, type));
}

cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, std::size_t* bytes) {
  return make(__func__, plan, bytes, packed({nx}, type, batch));
}

cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, std::size_t* bytes) {
  return make(__func__, plan, bytes, packed({nx, ny}, type));
}

cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, std::size_t* bytes) {
  return make(__func__, plan, bytes, packed({nx, ny, nz}, type));
}

cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                              int ostride, int odist, cufftType type, int batch, std::size_t* bytes) {
  return make(__func__, plan, bytes, many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, type));
}

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, long long* onembed, long long ostride, long long odist, cufftType type,
                                long long batch, std::size_t* bytes) {
  return make(__func__, plan, bytes, many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, type));
}

cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, std::size_t* bytes) {
  return estimate(__func__, plan, bytes, packed({nx}, type, batch));
}

cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, std::size_t* bytes) {
  return estimate(__func__, plan, bytes, packed({nx, ny}, type));
}

cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, std::size_t* bytes) {
  return estimate(__func__, plan, bytes, packed({nx, ny, nz}, type));
}

cufftResult cufftGetSizeMany(cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                             int ostride, int odist, cufftType type, int batch, std::size_t* bytes) {
  return estimate(__func__, plan, bytes, many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, type));
}

cufftResult cufftGetSizeMany64(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, long long* onembed, long long ostride, long long odist, cufftType type,
                               long long batch, std::size_t* bytes) {
  return estimate(__func__, plan, bytes, many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, type));
}

cufftResult cufftEstimate1d(int nx, cufftType type, int batch, std::size_t* bytes) {
  return estimate(__func__, {}, bytes, packed({nx}, type, batch));
}

cufftResult cufftEstimate2d(int nx, int ny, cufftType type, std::size_t* bytes) {
  return estimate(__func__, {}, bytes, packed({nx, ny}, type));
}

cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, std::size_t* bytes) {
  return estimate(__func__, {}, bytes, packed({nx, ny, nz}, type));
}

cufftResult cufftEstimateMany(int rank, int* n, int* inembed, int istride, int idist, int* onembed, int ostride,
                              int odist, cufftType type, int batch, std::size_t* bytes) {
  return estimate(__func__, {}, bytes, many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, type));
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                long long idist, cudaDataType input, long long* onembed, long long ostride,
                                long long odist, cudaDataType output, long long batch, std::size_t* bytes,
                                cudaDataType execution) {
  return make(__func__, plan, bytes,
              many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, input, output, execution));
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                               long long idist, cudaDataType input, long long* onembed, long long ostride,
                               long long odist, cudaDataType output, long long batch, std::size_t* bytes,
                               cudaDataType execution) {
  return estimate(__func__, plan, bytes,
                  many(rank, n, inembed, istride, idist, onembed, ostride, odist, batch, input, output, execution));
}

}  // extern "C"

}  // namespace wg::runtime::cufft
