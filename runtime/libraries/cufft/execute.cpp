// The calls that carry a plan out.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "runtime/host/memory.hpp"
#include "runtime/libraries/cufft/plan.hpp"

namespace wg::runtime::cufft {
namespace {

using library::Operand;

std::string sizes_text(const Problem& problem) {
  const std::string sizes = fmt::format("{}", fmt::join(problem.n, " × "));
  return problem.batch == 1 ? sizes : fmt::format("{} transforms of {}", problem.batch, sizes);
}

Operand operand_of(const Problem& problem, const Transform& transform, const void* pointer, bool is_input) {
  const Types types = problem.types;
  const char* name = is_input ? "idata" : "odata";
  if (address_of(pointer) % types.element_size(false) != 0) {
    throw Refusal{CUFFT_INVALID_VALUE,
                  fmt::format("is given {} at an address that is no multiple of {}", name, types.element_size(false)),
                  "Real numbers too must be aligned as complex ones."};
  }
  const bool real = types.kind == (is_input ? Kind::FromReal : Kind::ToReal);
  return {.name = name,
          .pointer = pointer,
          .element_size = types.element_size(real),
          .use = is_input ? Operand::Use::Reads : Operand::Use::Writes,
          .axes = is_input ? transform.input : transform.output,
          .shape = fmt::format("the {} numbers for {}", real ? "real" : "complex", sizes_text(problem))};
}

/// The usual reason why a transform of real numbers does not fit its array.
void advise_on_rows(Call& call, Operand& operand, const Problem& problem, bool in_place) {
  if (problem.types.kind == Kind::Complex || operand.reach() <= call.room_at(operand.pointer)) return;
  const long long n = problem.n.back();
  const std::string rule = fmt::format("A row of {} real numbers has a transform of {} complex ones.", n, n / 2 + 1);
  if (in_place) {
    operand.advice = fmt::format("{} In place, each row needs room for {} real numbers.", rule, 2 * (n / 2 + 1));
  } else if (operand.element_size == problem.types.element_size(false)) {
    operand.advice = rule;
  }
}

void submit(Call& call, Plan& plan, void* input, void* output, int direction) {
  const Problem& problem = plan.made();
  const Transform transform = problem.transform(input == output, direction == CUFFT_INVERSE);
  std::vector operands{operand_of(problem, transform, input, true), operand_of(problem, transform, output, false)};
  for (Operand& operand : operands) advise_on_rows(call, operand, problem, input == output);
  if (!plan.nvidias && call.has_nvidia()) plan.nvidias = std::make_shared<NvidiaPlan>(call, problem);
  const double levels = std::log2(problem.elements() / static_cast<double>(problem.batch));
  using Unit = library::Task::Unit;
  call.submit({.stream = plan.stream,
               .operands = std::move(operands),
               .compute = [=](const library::Arrays& arrays) { transform.compute(arrays.at(0), arrays.at(1)); },
               .by_nvidia = [=, theirs = plan.nvidias] { return theirs->execute(input, output, direction); },
               .detail = sizes_text(problem),
               .multiply_adds = problem.elements() * levels * (problem.types.kind == Kind::Complex ? 2.5 : 1.25),
               .unit = problem.types.precision == Precision::Double ? Unit::Double : Unit::Single});
}

int direction_of(Kind kind, int given) {
  return kind == Kind::Complex ? given : kind == Kind::FromReal ? CUFFT_FORWARD : CUFFT_INVERSE;
}

void require_direction(int direction) {
  if (direction == CUFFT_FORWARD || direction == CUFFT_INVERSE) return;
  throw Refusal{CUFFT_INVALID_VALUE, fmt::format("is given {} for the direction", direction),
                "Pass CUFFT_FORWARD or CUFFT_INVERSE."};
}

/// cuFFT does what the plan says, whichever function is called, unless the directions disagree.
cufftResult execute(const char* name, cufftType type, cufftHandle handle, void* input, void* output, int direction) {
  return call(name, [&](Call& call) {
    Plan& plan = plan_of(call, handle);
    const Types planned = plan.made().types;
    require_direction(direction);
    if (const Types called = Types::of(type); called != planned) {
      const std::string message = "is given a plan for " + planned.name();
      const std::string advice = fmt::format("Make a plan for {}.", called.name());
      if (direction_of(planned.kind, direction) != direction) throw Refusal{CUFFT_INVALID_VALUE, message, advice};
      call.hint(message + ", so it does that transform", advice);
    }
    submit(call, plan, input, output, direction);
  });
}

}  // namespace

extern "C" {

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* idata, cufftComplex* odata, int direction) {
  return execute(__func__, CUFFT_C2C, plan, idata, odata, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* idata, cufftComplex* odata) {
  return execute(__func__, CUFFT_R2C, plan, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* idata, cufftReal* odata) {
  return execute(__func__, CUFFT_C2R, plan, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleComplex* odata, int direction) {
  return execute(__func__, CUFFT_Z2Z, plan, idata, odata, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* idata, cufftDoubleComplex* odata) {
  return execute(__func__, CUFFT_D2Z, plan, idata, odata, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* idata, cufftDoubleReal* odata) {
  return execute(__func__, CUFFT_Z2D, plan, idata, odata, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle handle, void* idata, void* odata, int direction) {
  return call(__func__, [&](Call& call) {
    Plan& plan = plan_of(call, handle);
    direction = direction_of(plan.made().types.kind, direction);
    require_direction(direction);
    submit(call, plan, idata, odata, direction);
  });
}

}  // extern "C"

}  // namespace wg::runtime::cufft
