#include "interop/route.hpp"

#include <glad/glad.h>

#include "engine/base/error.hpp"

namespace wg::interop {
namespace {

/// The simulator's kernels write to host memory, from where OpenGL takes the pixels.
class SimulatorRoute final : public Route {
 public:
  SimulatorRoute(Executor& executor, Picture picture) : Route(executor, std::move(picture)) {}
  void present() override { picture_.upload(reinterpret_cast<const std::byte*>(pixels())); }
};

/// Copies straight into a mapped pixel buffer. That takes a third of the time of going through page-locked memory,
/// which OpenGL would copy once more, and on its own thread.
class HostRoute final : public Route {
 public:
  HostRoute(Executor& executor, Picture picture) : Route(executor, std::move(picture)) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.id());
    glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(picture_.bytes()), nullptr, GL_STREAM_DRAW);
    map_and_unbind();
  }

  void fetch() override {
    if (mapped_ == nullptr) fail("OpenGL has no memory for {} x {} pixels", picture_.width(), picture_.height());
    executor_.read(pixels(), {mapped_, picture_.bytes()});
  }

  void present() override {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.id());
    glUnmapBuffer(GL_PIXEL_UNPACK_BUFFER);
    picture_.upload(nullptr);  // With a buffer bound, that is an offset into it.
    map_and_unbind();
  }

 private:
  /// A buffer left bound would be the source of every later upload, such as that of ImGui's font.
  void map_and_unbind() {
    mapped_ =
        static_cast<std::byte*>(glMapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, static_cast<GLsizeiptr>(picture_.bytes()),
                                                 GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  }

  gl::Object buffer_{gl::Kind::Buffer};
  std::byte* mapped_ = nullptr;
};

}  // namespace

Route::~Route() {
  try {
    if (pixels_ != 0) executor_.free(pixels_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the memory went with the device.
  }
}

Address Route::pixels() {
  if (pixels_ == 0) {
    const AllocationKind kind = executor_.device().simulated ? AllocationKind::Pinned : AllocationKind::Device;
    pixels_ = executor_.allocate(picture_.bytes(), kind, "out");
  }
  return pixels_;
}

std::unique_ptr<Route> open_host_route(Executor& executor, Picture picture) {
  if (executor.device().simulated) return std::make_unique<SimulatorRoute>(executor, std::move(picture));
  return std::make_unique<HostRoute>(executor, std::move(picture));
}

std::string interop_problem(Executor& executor) {
  try {
    const std::unique_ptr<Route> route = open_registered_route(executor, Picture(1, 1));
    executor.fill(route->pixels(), std::byte{0xA5}, 4);
    route->present();
    std::uint32_t arrived = 0;
    route->picture().tiles().front().texture.bind();
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, &arrived);
    return arrived == 0xA5A5A5A5 ? "" : "a test pixel did not arrive in OpenGL";
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace wg::interop
