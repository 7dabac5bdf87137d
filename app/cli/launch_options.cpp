#include "app/cli/launch_options.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "app/project/project_run.hpp"
#include "engine/base/error.hpp"
#include "engine/base/number_text.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/compile.hpp"
#include "engine/run/remote/requests.hpp"

namespace wg::app {

Dim3 parse_dim3(std::string_view text, std::string_view option, std::uint32_t missing) {
  std::array axes{missing, missing, missing};
  const char* at = text.data();
  const char* const end = at + text.size();
  for (std::uint32_t& axis : axes) {
    while (at != end && *at == ' ') ++at;
    const auto [next, error] = std::from_chars(at, end, axis);
    if (error == std::errc{} && next == end) return {axes[0], axes[1], axes[2]};
    if (error != std::errc{} || *next != ',') break;
    at = next + 1;
  }
  fail("{} takes X, X,Y or X,Y,Z in whole numbers below 2^32, not \"{}\"", option, text);
}

std::optional<std::uint64_t> parse_traced_block(std::string_view text, Dim3 grid) {
  if (text.empty()) return std::nullopt;
  const Dim3 at = parse_dim3(text, "--trace-block", 0);
  if (at.x >= grid.x || at.y >= grid.y || at.z >= grid.z) {
    fail("--trace-block {} is outside the grid of {} × {} × {} blocks", text, grid.x, grid.y, grid.z);
  }
  return grid.index_of(at);
}

std::map<std::string, std::string> parse_pairs(const std::vector<std::string>& pairs, std::string_view option) {
  std::map<std::string, std::string> values;
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) fail("{} takes NAME=VALUE, not \"{}\"", option, pair);
    if (!values.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      fail("{} names {} twice", option, pair.substr(0, equals));
    }
  }
  return values;
}

std::string parameter_named(const ptx::Kernel& kernel, const std::string& word) {
  std::size_t place = 0;
  const char* const end = word.data() + word.size();
  const auto [next, error] = std::from_chars(word.data(), end, place);
  if (error != std::errc{} || next != end) return word;
  if (place < kernel.parameters.size()) return kernel.parameters[place].name;
  fail("there are too many arguments: {} has {}", kernel.name, counted(kernel.parameters.size(), "parameter"));
}

void LaunchArguments::declare(Options& options) {
  options.add("file", file, "A .cu or .ptx file");
  options.add("--kernel", kernel, "The kernel, such as add or 'sum<float>'; not needed if the file has only one");
  options.add("--grid", grid, "Blocks in the grid: X[,Y[,Z]]");
  options.add("--block", block, "Threads in a block: X[,Y[,Z]]");
  options.add("--shared", shared_bytes, "Bytes of dynamic shared memory");
  options.add("--arg", arguments,
              "NAME=VALUE: a number, or zeros:N, ones:N, iota:N, random:N, empty:N, list:1,2,3 or @FILE");
  options.add("-D", macros, "A macro, as NAME or NAME=VALUE");
  options.add("-I", include_folders, "A folder of headers");
  options.flag("--optimized", optimized, "Compile as for release (the default)");
  options.flag("--as-written", as_written, "Compile with -G, which keeps every branch");
  options.flag("--cooperative", cooperative, "Launch so that the whole grid can synchronise");
  options.add("--seed", seed, "Picks the simulator's schedule and the random: data");
}

std::optional<ptx::Mode> LaunchArguments::mode() const {
  if (optimized && as_written) fail("choose one of --optimized and --as-written");
  if (!optimized && !as_written) return std::nullopt;
  return optimized ? ptx::Mode::Optimized : ptx::Mode::AsWritten;
}

std::vector<std::string> LaunchArguments::flags() const {
  std::vector<std::string> all;
  for (const std::string& macro : macros) all.push_back("-D" + macro);
  for (const std::string& folder : include_folders) all.push_back("-I" + folder);
  return all;
}

void LaunchArguments::spare_inputs(const Outputs& outputs) const {
  outputs.spare_source(file, compile::sort_flags(flags()));
  for (const auto& [name, value] : parse_pairs(arguments, "--arg")) {
    if (value.starts_with('@')) outputs.spare(to_path(value.substr(1)), "--save");
  }
}

run::Request LaunchArguments::request(const run::Target& target, bool fuse_multiply_add) const {
  if (file.empty()) fail("name a .cu file");
  const ptx::SourceFile source = compile::read_source(file);
  if (grid.empty() || block.empty()) fail("a launch needs --grid and --block, such as --grid 4 --block 256");
  if (shared_bytes > UINT32_MAX) fail("--shared takes fewer than 2^32 bytes");
  run::Request request{
      .kernel = kernel,
      .shape = {parse_dim3(grid, "--grid"), parse_dim3(block, "--block"), static_cast<std::uint32_t>(shared_bytes)},
      .cooperative = cooperative,
      .target = target,
      .seed = seed};
  const std::map<std::string, std::string> values = parse_pairs(arguments, "--arg");

  compile::Options options{
      .mode = mode().value_or(ptx::Mode::Optimized), .flags = flags(), .fuse_multiply_add = fuse_multiply_add};
  if (kernel.ends_with('>')) options.instantiations.push_back(kernel);
  request.program = run::compile_for(target, source, options);
  if (kernel.empty() && request.program->kernels.size() == 1) request.kernel = request.program->kernels[0].name;

  const ptx::Kernel& chosen = request.program->kernel(request.kernel);
  const std::vector<ptx::Parameter>& parameters = chosen.parameters;
  for (const auto& [word, value] : values) {
    const std::string name = parameter_named(chosen, word);
    if (request.arguments.contains(name)) fail("the argument {} is given twice", name);
    const auto parameter = std::ranges::find(parameters, name, &ptx::Parameter::name);
    const ptx::Variable* variable = run::find_variable(*request.program->module, name);
    const ptx::Parameter other{name, variable != nullptr ? run::element_type(*variable) : ptx::ValueType{}};
    request.arguments[name] = with_file_read(value, parameter != parameters.end() ? *parameter : other);
  }
  return request;
}

}  // namespace wg::app
