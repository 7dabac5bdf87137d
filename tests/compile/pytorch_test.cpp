#include "engine/base/paths.hpp"
#include "engine/compile/compile.hpp"
#include "tests/support/scratch.hpp"

namespace wg::test {
namespace {

TEST(Pytorch, AnExtensionCompilesWithoutItAndHasAKernelForEachDispatchedType) {
  const auto program = compile::compile(
      compile::read_source(data_directory() / "tests/compile/extensions/activations.cu"), {ptx::Mode::AsWritten});
  EXPECT_EQ(program->kernels.size(), 4 + 3);
  EXPECT_EQ(program->kernel("leaky<double>").parameters.at(0).type.scalar, ptx::Type::F64);
  EXPECT_EQ(program->kernel("leaky<c10::Half>").parameters.at(0).type.scalar, ptx::Type::F16);
  EXPECT_EQ(program->kernel("leaky<c10::BFloat16>").parameters.at(1).type.scalar, ptx::Type::BF16);
  EXPECT_EQ(program->sources.size(), 1) << "the stand-in is not the user's code";
}

TEST(Pytorch, AKernelThatHostCodeInstantiatesIsFoundWithoutTheSuffixOfItsNumber) {
  const ptx::Program program{.kernels = {{.name = "merge<float, 128u>"}, {.name = "merge<unsigned, 128u>"}}};
  EXPECT_EQ(&program.kernel("merge<unsigned, 128>"), &program.kernels[1]);
}

}  // namespace
}  // namespace wg::test
