#include "engine/compile/compile.hpp"

#include <algorithm>

#include "engine/base/paths.hpp"
#include "engine/base/pool.hpp"
#include "engine/compile/assemble.hpp"
#include "engine/compile/diagnostics.hpp"
#include "engine/compile/jobs.hpp"
#include "engine/compile/ptx_files/ptx_file.hpp"
#include "engine/compile/shared_types.hpp"

namespace wg::compile {
namespace {

std::string ptx_for(const Compiler& compiler, Job job, ptx::Mode mode, const std::string& shown) {
  job.options.mode = mode;
  const CacheKey key = key_for(job, compiler);
  if (auto cached = read_cached(key, ".ptx")) return std::move(*cached);
  const Output output = with_needed_target(job, compiler);
  if (!output.succeeded) throw error_from_log(output.log, job.path, shown);
  // An include that was saved meanwhile must not leave new code under the old key.
  if (key_for(job, compiler).entry("") == key.entry("")) write_cached(key, ".ptx", output.code);
  return output.code;
}

/// "scale<real, TILE>" is "scale<float, 16>" to the compiler. The kernel keeps the name it was asked for.
void keep_requested_name(ptx::Program& program, const std::string& requested) {
  const std::string stem = requested.substr(0, requested.find('<')) + "<";
  const auto is_instance = [&](const ptx::Kernel& kernel) { return kernel.name.starts_with(stem); };
  if (std::ranges::count_if(program.kernels, is_instance) != 1) return;
  try {
    program.kernel(requested);
  } catch (const Error&) {
    std::ranges::find_if(program.kernels, is_instance)->name = requested;
  }
}

}  // namespace

Unit compile_unit(const ptx::SourceFile& source, const Options& options, const Compiler& compiler) {
  const ptx::SourceFile named{source.path.empty() ? "untitled.cu" : source.path, source.text};
  const Job job{std::filesystem::absolute(to_path(named.path)), source.text, sort_flags(options.flags), options};
  Task<std::string> debug;
  if (options.mode == ptx::Mode::Optimized) {
    debug = Pool::shared().start([&] { return ptx_for(compiler, job, ptx::Mode::AsWritten, named.path); });
  }
  auto locals = Pool::shared().start([&] { return shared_as_locals(job, compiler); });
  std::string code = ptx_for(compiler, job, options.mode, named.path);
  return {named, job.path, std::move(code), debug.valid() ? debug.get() : "", locals.get()};
}

std::shared_ptr<const ptx::Program> compile(const ptx::SourceFile& source, const Options& options,
                                            const Compiler& compiler) {
  if (is_ptx_file(to_path(source.path))) return load_ptx(source);
  auto program = assemble({compile_unit(source, options, compiler)}, compiler);
  for (const std::string& requested : options.instantiations) keep_requested_name(*program, requested);
  return program;
}

}  // namespace wg::compile
