#pragma once

#include "tests/runtime/programs.hpp"

namespace wg::test {

/// Runs a program whose comments of the form `// KIND: PATTERN` mark all that must be found. Of the hints, only the
/// kinds that it marks somewhere count. A name with no folder is in tests/runtime/programs.
ProgramRun expect_just_its_marks(const std::string& name, const char* mode = "--optimized");

}  // namespace wg::test
