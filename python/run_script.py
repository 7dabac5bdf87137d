"""What `warpglass exec` starts. It puts our package within reach, whether or not pip has installed it."""

import ctypes
import sys
from contextlib import suppress
from pathlib import Path

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("warpglass: a script needs Python 3.10 or later. Set WARPGLASS_PYTHON to a newer interpreter.\n")
    sys.exit(2)

# Before a module loads the system's OpenSSL, which may be too old for our runtime. main() explains a failure.
with suppress(OSError):
    ctypes.CDLL(str(Path(sys.argv[1], "libwarpglass_runtime.so")))

before = sys.path if getattr(sys.flags, "safe_path", False) else sys.path[1:]
sys.path = [str(Path(__file__).parent), *before]
from warpglass.front_ends.script import main  # noqa: E402

sys.path = before
main(sys.argv[1:])
