#include "engine/compile/compile.hpp"

#include <algorithm>

#include "engine/compile/programs/nvcc_line.hpp"
#include "engine/ptx/variables.hpp"
#include "tests/support/scratch.hpp"

namespace wg::test {
namespace {

using ptx::Type;
using Strings = std::vector<std::string>;

const compile::Options kAsWritten{ptx::Mode::AsWritten};

TEST(Compile, SignaturesAndVariablesHaveTheirSourceNamesWhenOptimized) {
  const auto program = compile::compile({"types.cu", R"(
    typedef struct { float x; char tag; } Item;
    __constant__ short table[3];
    namespace app { template <class T> __global__ void fill(const T* __restrict__ in, float4* out, Item item, bool) {
      __shared__ T tile[4][5];
      tile[threadIdx.x][0] = in[table[1]];
      __syncthreads();
      out->x = tile[1][0] + item.x;
    } })"},
                                        {.instantiations = {"app::fill<unsigned>"}});
  const ptx::Kernel& kernel = program->kernel("app::fill<unsigned>");
  EXPECT_EQ(&kernel, &program->kernel("fill"));
  EXPECT_EQ(kernel.declared_at, (ptx::SourceLine{"types.cu", 4}));
  ASSERT_EQ(kernel.parameters.size(), 4);
  EXPECT_TRUE(kernel.parameters[0].name == "in" && kernel.parameters[0].is_pointer && kernel.parameters[0].is_const);
  EXPECT_EQ(kernel.parameters[1].type, (ptx::ValueType{"float4", 16, Type::F32, 4}));
  EXPECT_EQ(kernel.parameters[2].type, (ptx::ValueType{"Item", 8}));
  EXPECT_EQ(kernel.parameters[3].type.size, 1);
  EXPECT_EQ(program->module->variables.at(0).source.type.scalar, Type::S16);
  const auto& variables = program->module->find_function(kernel.entry)->variables;
  const auto tile = std::ranges::find(variables, ptx::Space::Shared, &ptx::Variable::space);
  EXPECT_EQ(tile->source.name, "tile");
  EXPECT_EQ(tile->source.extents, (std::vector<std::uint64_t>{4, 5}));
  EXPECT_TRUE(contains(error_from([&] { program->kernel("other"); }), "Its kernels are: app::fill<unsigned>"));
}

TEST(Compile, WithNoKernelNamedTheErrorSaysWhatThereIs) {
  const auto error = [](const char* text) { return error_from([&] { compile::compile({"a.cu", text})->kernel(""); }); };
  EXPECT_TRUE(contains(error(""), "a.cu has no __global__ function"));
  EXPECT_TRUE(contains(error("__global__ void f() {}\n__global__ void g() {}"), "several kernels: choose one of f, g"));
}

TEST(Compile, LocalsComeAndGoWithTheirScopes) {
  const auto program = compile::compile({"locals.cu", R"(__global__ void k(int* out) {
    int sum = 0, seen[2];
    for (int i = 0; i < 2; ++i)
      sum += seen[i] = i;
    int twice = 2 * sum;
    *out = twice;
  })"},
                                        kAsWritten);
  const ptx::Module& module = *program->module;
  const auto known_at = [&](std::uint32_t line) {
    const auto first =
        std::ranges::find(module.instructions, line, [&](auto& each) { return module.lines[each.line].line; });
    Strings names;
    for (const auto& [local, location] : ptx::locals_at(module, first - module.instructions.begin())) {
      if (location) names.push_back(local->source.name);
    }
    std::ranges::sort(names);
    return names;
  };
  EXPECT_EQ(known_at(4), (Strings{"i", "out", "seen", "sum"}));
  EXPECT_EQ(known_at(5), (Strings{"out", "seen", "sum"}));
  EXPECT_EQ(known_at(6), (Strings{"out", "seen", "sum", "twice"}));
}

TEST(Compile, AHomeworkFileWorksAsWindowsSavesIt) {
  const Scratch scratch;
  scratch.write("caf\xC3\xA9 \"1\" $(x)/twice.h", "\n__device__ int twice(int x) { return x * FACTOR; }\n");
  const auto path =
      scratch.write("caf\xC3\xA9 \"1\" $(x)/it's.CU",
                    "\xEF\xBB\xBF#include <stdio.h>\r\n#include \"twice.h\"\r\n// caf\xE9 \xD6\xD0\xCE\xC4\r\n"
                    "\t__global__ void k(int* a) { *a = __shfl(twice(*a), 0); }\r\n"
                    "int main() { cudaDeviceProp p; cudaThreadSynchronize(); return p.clockRate; }\r\n");
  const auto program =
      compile::compile(compile::read_source(path), {ptx::Mode::AsWritten, {"-DFACTOR=sizeof(\"$(x), y\")"}});
  EXPECT_EQ(program->kernel("k").declared_at, (ptx::SourceLine{path, 4}));
  ASSERT_EQ(program->sources.size(), 2);
  EXPECT_EQ(program->sources[1].path, path.parent_path() / "twice.h");
}

TEST(Compile, ErrorsHaveTheUsersFileAndLine) {
  try {
    compile::compile({"wrong.cu", "__global__ void k() {\n  missing = 1;\n}\n"}, kAsWritten);
    FAIL();
  } catch (const compile::CompileError& error) {
    ASSERT_EQ(error.diagnostics.size(), 1);
    EXPECT_EQ(error.diagnostics[0].file, "wrong.cu");
    EXPECT_EQ(error.diagnostics[0].line, 2);
    EXPECT_TRUE(contains(error.diagnostics[0].message, "\"missing\" is undefined"));
  }
  EXPECT_TRUE(
      contains(error_from([] { compile::compile({"a.cu", "#include <helper_cuda.h>"}, kAsWritten); }), "add -I"));
}

TEST(Compile, TheCacheNoticesAChangeInANestedInclude) {
  const Scratch scratch;
  scratch.write("outer.h", "#include \"inner/name.h\"\n");
  const ptx::SourceFile source{scratch / "a.cu", "#include \"outer.h\"\n__global__ void NAME() {}"};
  for (const std::string name : {"first", "other", "first"}) {
    scratch.write("inner/name.h", "#define NAME " + name + "\n");
    EXPECT_EQ(compile::compile(source, kAsWritten)->kernels.at(0).name, name);
  }
}

TEST(Compile, TheTargetRisesOnlyForCodeThatNeedsIt) {
  const auto target = [](const std::string& value) {
    return compile::compile({"a.cu", "__global__ void k(int* a) { *a = " + value + "; }"}, kAsWritten)->module->target;
  };
  EXPECT_EQ(target("1"), 75);
  EXPECT_EQ(target("__reduce_add_sync(~0u, *a)"), 80);
  EXPECT_EQ(target("__clusterRelativeBlockRank()"), 90);
  EXPECT_EQ(target(R"(1; asm("cp.async.wait_all;"))"), 80);
  EXPECT_EQ(target(R"(1; asm("// cp.async.bulk, redux.sync, mbarrier.init"))"), 75);
}

TEST(Compile, ATargetThatAFlagNamesIsKept) {
  const auto compiled = [](const std::string& flag, const std::string& body) {
    return compile::compile({"a.cu", "__global__ void k(int* a) { " + body + "; }"},
                            {.mode = ptx::Mode::AsWritten, .flags = {flag}})
        ->module;
  };
  EXPECT_EQ(compiled("-arch=sm_120", "")->target, 120);
  EXPECT_EQ(compiled("-arch=sm_90a", "")->target_suffix, 'a');
  EXPECT_TRUE(contains(error_from([&] { compiled("-arch=sm_75", R"(asm("cp.async.wait_all;"))"); }), "sm_80"));
}

TEST(NvccLine, ReadsWhatOldMakefilesPass) {
  const auto line = compile::read_nvcc_line({"-ccbin", "g++", "-m64", "-gencode", "arch=compute_35,code=sm_35", "-O3",
                                             "-D", "A=1", "-Xcompiler", "-Wall,-Wl,-z,now", "-lineinfo", "-lm",
                                             "-lcudart", "-dc", "-o", "a.o", "a.cu"});
  EXPECT_EQ(line.goal, compile::NvccLine::Goal::Objects);
  EXPECT_EQ(line.inputs, std::vector<std::filesystem::path>{"a.cu"});
  EXPECT_EQ(line.flags.target, 75);
  EXPECT_EQ(line.flags.macros, Strings{"-DA=1"});
  EXPECT_EQ(line.flags.others, Strings{"-rdc=true"});
  EXPECT_EQ(line.host_flags, (Strings{"-O3", "-Wall", "-Wl,-z,now"}));
  EXPECT_EQ(line.link_flags, (Strings{"-lm", "-lcudart"}));
  EXPECT_TRUE(contains(error_from([] { compile::read_nvcc_line({"a.cu", "-o"}); }), "-o needs a value"));
}

}  // namespace
}  // namespace wg::test
