// The browser build's start. web/src/main.ts or frame.ts has come before it.

#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "app/shell/web/window_web.hpp"
#include "engine/base/pack.hpp"
#include "engine/base/page_web.hpp"
#include "engine/base/paths.hpp"
#include "engine/compile/ready/ready_compiler.hpp"
#include "engine/compile/remote/remote_compiler.hpp"

namespace wg::app {
namespace {

std::optional<std::string> read_site_data(const std::string& name) {
  const emscripten::val bytes = ask_page("fetchData", name);
  return bytes.isNull() ? std::nullopt : std::optional(take_bytes(bytes));
}

void unpack_site_data(const std::string& name) {
  const std::optional<std::string> pack = read_site_data(name);
  if (!pack) fail("The file data/{} is missing from this site.", name);
  unpack_into(data_directory(), *pack);
}

/// In a notebook, the page has written the data and the capture as files.
[[noreturn]] void show_capture(const emscripten::val& capture) {
  compile::use_compiler(std::make_shared<compile::RemoteCompiler>(""));
  WebWindow window;
  window.open_capture(to_path(capture["path"].as<std::string>()), capture["show"].as<std::string>());
  while (true) window.turn();
}

[[noreturn]] void show_course() {
  unpack_site_data("course.pack");
  compile::use_compiler(
      std::make_shared<compile::ReadyCompiler>(read_site_data, std::make_shared<compile::RemoteCompiler>("")));
  // The talks' photos and captures can be large. They wait for the first picture, unless that is a talk's.
  const auto fetch_extras = [] { unpack_site_data("extras.pack"); };
  const bool opens_talk = Address::link().find("talk=") != std::string::npos;
  if (opens_talk) fetch_extras();

  WebWindow window;
  window.open(load_course({}));
  do {
    window.turn();
  } while (window.busy());
  const Task<void> extras = Pool::shared().start([&] {
    if (!opens_talk) fetch_extras();
  });
  while (true) window.turn();
}

}  // namespace
}  // namespace wg::app

int main() {
  const wg::Thread first([] {
    try {
      if (const emscripten::val capture = wg::page()["capture"]; !capture.isUndefined()) wg::app::show_capture(capture);
      wg::app::show_course();
    } catch (const std::exception& failure) {
      wg::page().call<void>("fail", std::string(failure.what()));
    }
  });
}
