# The conda package, for rattler-build. Its pins follow pixi.toml.
package:
  name: warpglass
  version: 0.1.0

source:
  path: ..
  filter:
    exclude: [.git]

build:
  python:
    version_independent: true
  script:
    env:
      # The build has a home folder of its own, in which a cache would not last.
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default=env.get("HOME") ~ "/.cache/ccache") }}
      # The browser build, which ./dev makes with Emscripten beforehand.
      WARPGLASS_WEB_APP: ${{ env.get("WARPGLASS_WEB_APP", default="build-web/app_files") }}
    content:
      - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCUDAToolkit_ROOT="$PREFIX" -DBUILD_TESTING=OFF
        -DWARPGLASS_WEB_APP="$WARPGLASS_WEB_APP"
      - cmake --build build --parallel "$CPU_COUNT" --target warpglass
      - cmake --install build --strip
      - $PYTHON -m pip install --no-deps --no-build-isolation ./python
      # pixi and conda make an entry in the user's menu from this.
      - install -D -m 644 packaging/menu.json "$PREFIX/Menu/warpglass.json"

requirements:
  build:
    - gxx_linux-64 14.4.*
    - sysroot_linux-64 2.28.*
    - cmake 4.4.*
    - ninja
    - pkg-config
    - ccache
  host:
    - python 3.13.*
    - pip
    - hatchling
    - cuda-version 13.0.*
    - cuda-nvcc-impl
    - cuda-nvrtc-dev
    - imgui 1.92.3.*
    - libvulkan-headers 1.4.*
    - glfw 3.5.*
    - glad 0.1.36.*
    - libgl-devel
    - libegl-devel
    - libopengl-devel
    - fontconfig
    - font-ttf-ubuntu
    - font-ttf-source-code-pro
    - font-ttf-dejavu-sans-mono
    - libvips 8.18.*
    - cairo
    - freetype
    - glib
    - expat
    - zlib
    - openblas 0.3.*
    - eigen 5.0.*
    - cli11 2.7.*
    - cpp-httplib 0.43.*
    - openssl
    - fmt 12.2.*
    - cmark-gfm 0.29.*
    - libarchive 3.8.*
    - nlohmann_json 3.12.*
    - tomlplusplus 3.3.*
    - xxhash 0.8.*
    - zstd 1.5.*
  run:
    # Kernels and whole programs are compiled at run time. These packages need no active environment for that.
    - cuda-version 13.0.*
    - cuda-nvcc-impl
    - cuda-nvrtc-dev
    - libcurand-dev
    - gxx_impl_linux-64 14.4.*
    - bubblewrap
    - mesa-llvmpipe
    - ffmpeg 8.*
    - python >=3.10
  ignore_run_exports:
    from_package: [python]  # The Python package has no compiled part.

tests:
  - script:
      - warpglass doctor
      - warpglass render --lesson divergence -o warps.png
      - warpglass filter grayscale warps.png gray.png
      - warpglass run --lesson round-trip
      - warpglass shell -- nvcc --version
      - python -c "import warpglass; warpglass.run_program('int main() {}').check()"

about:
  summary: See how a GPU runs a CUDA kernel
  license: MIT AND OFL-1.1 AND Bitstream-Vera AND LicenseRef-Ubuntu-Font-Licence-Version-1.0  # The last three are the fonts'.
  license_file: LICENSE
