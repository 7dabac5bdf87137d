// The calls that fill an array with random numbers.

#include <fmt/format.h>

#include "runtime/libraries/curand/generator.hpp"

namespace wg::runtime::curand {
namespace {

using library::Operand;

/// Roughly, for the model of time.
constexpr double kOperationsForANumber = 10;
constexpr double kLargestLambda = 400000;

using Rule = std::function<void(const Generator& generator, std::size_t count)>;

void any_count(const Generator& /*generator*/, std::size_t /*count*/) {}

void in_pairs(const Generator& generator, std::size_t count) {
  if (count % 2 == 0 || !(generator.is_xorwow() || generator.type == CURAND_RNG_PSEUDO_MRG32K3A)) return;
  throw Refusal{CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                fmt::format("is asked for {} numbers, but this generator makes them in pairs", count),
                "Round the count, and the array's size, up to an even number."};
}

void of_32_bits(const Generator& generator, std::size_t /*count*/) {
  if (generator.has_64_bits())
    throw Refusal{CURAND_STATUS_TYPE_ERROR, "is given a generator of 64-bit numbers", "Use curandGenerateLongLong."};
}

void of_64_bits(const Generator& generator, std::size_t /*count*/) {
  if (generator.has_64_bits()) return;
  throw Refusal{CURAND_STATUS_TYPE_ERROR, "is given a generator of 32-bit numbers",
                "Only the SOBOL64 generators make 64-bit numbers. Use curandGenerate."};
}

void require_whole_points(const Generator& generator, std::size_t count) {
  if (count % generator.dimensions == 0) return;
  throw Refusal{CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                fmt::format("is asked for {} numbers, which is no multiple of {}, the generator's dimensions", count,
                            generator.dimensions),
                "Ask for the number of points times the number of dimensions."};
}

void fill(Call& call, const Generator& generator, Sequence::Step given, void* numbers, std::size_t count,
          std::uint32_t element_size) {
  if (generator.for_host) call.require_host_pointer(numbers, "its output", CURAND_STATUS_LAUNCH_FAILURE);
  const auto take_turn = [sequence = generator.sequence, step = generator.sequence->add(std::move(given))](void* to) {
    return sequence->take_turn(step, to);
  };
  if (generator.for_host) {
    require_success(take_turn(numbers));
    return call.wrote_on_host(numbers, count * element_size);
  }
  const bool counts_bytes = call.room_at(numbers) == count;
  call.submit({.stream = generator.stream,
               .operands = {{.name = "its output",
                             .pointer = numbers,
                             .element_size = element_size,
                             .use = Operand::Use::Writes,
                             .axes = {{count}},
                             .advice = counts_bytes ? "Pass the number of elements, not of bytes." : ""}},
               .compute = [=](const library::Arrays& arrays) { take_turn(arrays.at(0)); },
               .by_nvidia = [=] { return take_turn(numbers); },
               .detail = fmt::format("{} numbers", count),
               .multiply_adds = kOperationsForANumber * static_cast<double>(count)});
}

template <class Number, class... Parameters>
curandStatus_t generate(const char* name, const Rule& rule, curandGenerator_t handle, Number* numbers,
                        std::size_t count, Parameters... parameters) {
  return call(name, [&](Call& call) {
    const Generator& generator = generator_of(call, handle);
    rule(generator, count);
    require_whole_points(generator, count);
    if (count == 0) return;
    auto* const function = call.installed<curandStatus_t(curandGenerator_t, Number*, std::size_t, Parameters...)>(name);
    const auto run = [=](curandGenerator_t theirs, void* to) {
      return function(theirs, static_cast<Number*>(to), count, parameters...);
    };
    fill(call, generator, {run, count * sizeof(Number)}, numbers, count, sizeof(Number));
  });
}

}  // namespace

extern "C" {

curandStatus_t curandGenerate(curandGenerator_t handle, unsigned* numbers, std::size_t count) {
  return generate(__func__, of_32_bits, handle, numbers, count);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t handle, unsigned long long* numbers, std::size_t count) {
  return generate(__func__, of_64_bits, handle, numbers, count);
}

curandStatus_t curandGenerateUniform(curandGenerator_t handle, float* numbers, std::size_t count) {
  return generate(__func__, any_count, handle, numbers, count);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t handle, double* numbers, std::size_t count) {
  return generate(__func__, any_count, handle, numbers, count);
}

curandStatus_t curandGenerateNormal(curandGenerator_t handle, float* numbers, std::size_t count, float mean,
                                    float deviation) {
  return generate(__func__, in_pairs, handle, numbers, count, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t handle, double* numbers, std::size_t count, double mean,
                                          double deviation) {
  return generate(__func__, in_pairs, handle, numbers, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t handle, float* numbers, std::size_t count, float mean,
                                       float deviation) {
  return generate(__func__, in_pairs, handle, numbers, count, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t handle, double* numbers, std::size_t count, double mean,
                                             double deviation) {
  return generate(__func__, in_pairs, handle, numbers, count, mean, deviation);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t handle, unsigned* numbers, std::size_t count, double lambda) {
  const auto in_range = [&](const Generator& /*generator*/, std::size_t /*count*/) {
    if (lambda > 0 && lambda <= kLargestLambda) return;
    throw Refusal{CURAND_STATUS_OUT_OF_RANGE,
                  fmt::format("is given lambda = {}, but it must be above 0 and at most {}", lambda, kLargestLambda)};
  };
  return generate(__func__, in_range, handle, numbers, count, lambda);
}

}  // extern "C"

}  // namespace wg::runtime::curand
