// Generators and their settings.

#include "runtime/libraries/curand/generator.hpp"

#include <fmt/format.h>

#include "runtime/core/handles.hpp"

namespace wg::runtime::curand {
namespace {

constexpr unsigned kMostDimensions = 20000;

struct State {
  Handles<Generator> generators{"a generator", "curandCreateGenerator"};
};

const char* name_status(Status status) {
  switch (static_cast<int>(status)) {
#define WG_NAME(status) \
  case status:          \
    return #status;
    WG_NAME(CURAND_STATUS_NOT_INITIALIZED)
    WG_NAME(CURAND_STATUS_ALLOCATION_FAILED)
    WG_NAME(CURAND_STATUS_TYPE_ERROR)
    WG_NAME(CURAND_STATUS_OUT_OF_RANGE)
    WG_NAME(CURAND_STATUS_LENGTH_NOT_MULTIPLE)
    WG_NAME(CURAND_STATUS_LAUNCH_FAILURE)
    WG_NAME(CURAND_STATUS_PREEXISTING_FAILURE)
    WG_NAME(CURAND_STATUS_INITIALIZATION_FAILED)
    WG_NAME(CURAND_STATUS_INTERNAL_ERROR)
#undef WG_NAME
    default:
      return cudaGetErrorName(static_cast<cudaError_t>(status));
  }
}

constexpr library::Library kLibrary{"libcurand.so.10", name_status, CURAND_STATUS_NOT_INITIALIZED,
                                    CURAND_STATUS_PREEXISTING_FAILURE};

template <class T>
T* result(Call& call, T* pointer) {
  return &call.result(pointer, CURAND_STATUS_NOT_INITIALIZED);
}

curandStatus_t create(const char* name, curandGenerator_t* handle, curandRngType_t type, bool for_host) {
  return call(name, [&](Call& call) {
    result(call, handle);
    const bool on_gpu = !for_host && call.has_nvidia();
    auto* const make = call.installed<decltype(curandCreateGenerator)>(on_gpu ? name : "curandCreateGeneratorHost");
    auto* const destroy = call.installed<decltype(curandDestroyGenerator)>("curandDestroyGenerator");
    curandGenerator_t theirs = nullptr;
    const curandStatus_t status = make(&theirs, type);
    if (status == CURAND_STATUS_TYPE_ERROR) {
      throw Refusal{status, fmt::format("is given {}, which is no type of generator", fmt::underlying(type)),
                    "CURAND_RNG_PSEUDO_DEFAULT is the usual one."};
    }
    require_success(status);
    const Generator generator{type, for_host, std::make_shared<Sequence>(theirs, destroy, on_gpu)};
    *handle =
        static_cast<curandGenerator_t>(call.state<State>().generators.add(std::make_shared<Generator>(generator)));
  });
}

/// Has NVIDIA's function of that name change the generator, after the numbers that have been asked for so far.
template <class Value>
void change(Call& call, const Generator& generator, const char* name, Value value) {
  auto* const set = call.installed<curandStatus_t(curandGenerator_t, Value)>(name);
  generator.sequence->add({[=](curandGenerator_t theirs, void*) { return set(theirs, value); }});
}

bool takes(const Generator& generator, curandOrdering_t ordering) {
  switch (ordering) {
    case CURAND_ORDERING_QUASI_DEFAULT:
      return generator.is_quasi();
    case CURAND_ORDERING_PSEUDO_SEEDED:
      return generator.is_xorwow();
    case CURAND_ORDERING_PSEUDO_DYNAMIC:
      return !generator.is_quasi() && !generator.for_host && generator.type != CURAND_RNG_PSEUDO_MT19937;
    case CURAND_ORDERING_PSEUDO_BEST:
    case CURAND_ORDERING_PSEUDO_DEFAULT:
    case CURAND_ORDERING_PSEUDO_LEGACY:
      return !generator.is_quasi();
  }
  return false;
}

template <class Table>
curandStatus_t get_directions(const char* name, Table** table, curandDirectionVectorSet_t set, int bits) {
  return call(name, [&](Call& call) {
    auto* const get = call.installed<curandStatus_t(Table**, curandDirectionVectorSet_t)>(name);
    if (const curandStatus_t status = get(result(call, table), set))
      throw Refusal{status, fmt::format("is given a set that has no {}-bit direction vectors", bits)};
  });
}

template <class Value>
curandStatus_t get(const char* name, Value* value) {
  return call(name,
              [&](Call& call) { require_success(call.installed<curandStatus_t(Value*)>(name)(result(call, value))); });
}

}  // namespace

curandStatus_t call(const char* name, const std::function<void(Call&)>& body) {
  return static_cast<curandStatus_t>(library::call(kLibrary, name, body));
}

Generator& generator_of(Call& call, curandGenerator_t handle) { return *call.state<State>().generators.at(handle); }

void require_success(curandStatus_t status) {
  if (status != CURAND_STATUS_SUCCESS) throw Refusal{status, "is refused by NVIDIA's library"};
}

extern "C" {

curandStatus_t curandCreateGenerator(curandGenerator_t* handle, curandRngType_t type) {
  return create(__func__, handle, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* handle, curandRngType_t type) {
  return create(__func__, handle, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t handle) {
  return call(__func__, [&](Call& call) {
    const bool for_host = generator_of(call, handle).for_host;
    call.state<State>().generators.remove(handle, call.site());
    if (!for_host) call.wait_for_device();
  });
}

curandStatus_t curandSetStream(curandGenerator_t handle, cudaStream_t stream) {
  return call(__func__, [&](Call& call) { generator_of(call, handle).stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t handle, unsigned long long seed) {
  return call(__func__, [&, name = __func__](Call& call) {
    const Generator& generator = generator_of(call, handle);
    if (generator.is_quasi()) {
      throw Refusal{CURAND_STATUS_TYPE_ERROR, "is given a quasirandom generator, which has no seed",
                    "To get other numbers, use curandSetGeneratorOffset."};
    }
    change(call, generator, name, seed);
  });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t handle, unsigned long long offset) {
  return call(__func__, [&, name = __func__](Call& call) {
    const Generator& generator = generator_of(call, handle);
    if (generator.is_twister()) {
      throw Refusal{CURAND_STATUS_TYPE_ERROR, "is given a Mersenne Twister, which cannot skip ahead",
                    "Use another seed, or another type of generator."};
    }
    change(call, generator, name, offset);
  });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t handle, curandOrdering_t ordering) {
  return call(__func__, [&, name = __func__](Call& call) {
    const Generator& generator = generator_of(call, handle);
    if (!takes(generator, ordering)) {
      throw Refusal{
          CURAND_STATUS_OUT_OF_RANGE, "is given an ordering that this type of generator does not have",
          fmt::format("Its default is CURAND_ORDERING_{}_DEFAULT.", generator.is_quasi() ? "QUASI" : "PSEUDO")};
    }
    // The dynamic ordering may differ from one GPU to the next.
    const bool needs_gpu = ordering == CURAND_ORDERING_PSEUDO_DYNAMIC && !generator.sequence->is_on_gpu();
    change(call, generator, name, needs_gpu ? CURAND_ORDERING_PSEUDO_DEFAULT : ordering);
  });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t handle, unsigned dimensions) {
  return call(__func__, [&, name = __func__](Call& call) {
    Generator& generator = generator_of(call, handle);
    if (!generator.is_quasi())
      throw Refusal{CURAND_STATUS_TYPE_ERROR, "is given a pseudorandom generator, which has no dimensions"};
    if (dimensions < 1 || dimensions > kMostDimensions) {
      throw Refusal{CURAND_STATUS_OUT_OF_RANGE,
                    fmt::format("is given {} dimensions, but takes from 1 to {}", dimensions, kMostDimensions)};
    }
    generator.dimensions = dimensions;
    change(call, generator, name, dimensions);
  });
}

// It only does early what the first numbers would need.
curandStatus_t curandGenerateSeeds(curandGenerator_t handle) {
  return call(__func__, [&](Call& call) { generator_of(call, handle); });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** table, curandDirectionVectorSet_t set) {
  return get_directions(__func__, table, set, 32);
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** table, curandDirectionVectorSet_t set) {
  return get_directions(__func__, table, set, 64);
}

curandStatus_t curandGetScrambleConstants32(unsigned** constants) { return get(__func__, constants); }

curandStatus_t curandGetScrambleConstants64(unsigned long long** constants) { return get(__func__, constants); }

curandStatus_t curandGetVersion(int* version) { return get(__func__, version); }

curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  return call(__func__, [&, name = __func__](Call& call) {
    require_success(call.installed<decltype(curandGetProperty)>(name)(type, result(call, value)));
  });
}

}  // extern "C"

}  // namespace wg::runtime::curand
