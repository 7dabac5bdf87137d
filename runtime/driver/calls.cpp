#include "runtime/driver/calls.hpp"

#include <string_view>
#include <unordered_map>

#include "engine/base/error.hpp"
#include "runtime/driver/contexts.hpp"
#include "runtime/driver/functions.hpp"

namespace wg::runtime::driver {
namespace {

/// As programs spell it, with no version.
const char* name_of_symbol(const char* symbol) {
  static const auto names = [] {
    std::unordered_map<std::string_view, const char*> all;
    for (const DriverFunction& function : all_functions()) all[function.symbol] = function.name;
    return all;
  }();
  const auto found = names.find(symbol);
  return found != names.end() ? found->second : symbol;
}

const char* name_status(Status status) {
  const char* name = nullptr;
  return cuGetErrorName(result_of(status), &name) == CUDA_SUCCESS ? name : "CUDA_ERROR_UNKNOWN";
}

}  // namespace

CUresult result_of(Status status) {
  const bool is_only_the_runtimes =
      static_cast<int>(status) > CUDA_ERROR_NOT_INITIALIZED && static_cast<int>(status) < CUDA_ERROR_NO_DEVICE;
  return is_only_the_runtimes ? CUDA_ERROR_INVALID_VALUE : static_cast<CUresult>(status);
}

CUresult call(const char* symbol, const CallBody& body, Needs needs) {
  return result_of(run_call({name_of_symbol(symbol), name_status}, [&](Runtime& runtime) {
    contexts().follow_runtime_api(runtime);
    require(needs == Needs::Nothing || contexts().is_started, "comes before cuInit", "Call cuInit(0) first.",
            status_of(CUDA_ERROR_NOT_INITIALIZED));
    if (needs == Needs::Context) {
      contexts().current();
      runtime.throw_sticky_error();
    }
    body(runtime);
  }));
}

void stop_at_missing(const char* symbol) {
  const auto stop = [&](Runtime&) {
    fail(
        "the program calls {}, which Warpglass's driver API doesn't have. docs/guide/reference/driver.md lists what it "
        "has",
        symbol);
  };
  call(symbol, stop, Needs::Nothing);
}

void give_text(char* buffer, std::size_t size, std::string_view text) {
  if (buffer != nullptr && size != 0) buffer[text.copy(buffer, size - 1)] = '\0';
}

}  // namespace wg::runtime::driver
