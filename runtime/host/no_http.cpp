// A user's program never asks a server to compile. With this in the place of engine/base's function, the runtime needs
// no OpenSSL, whose version could clash with the one that a Python interpreter has already loaded.

#include "engine/base/error.hpp"
#include "engine/base/http.hpp"

namespace wg {

HttpAnswer http_post(const std::string& url, std::string_view /*json*/) {
  fail("a running program cannot reach {}", url);
}

}  // namespace wg
