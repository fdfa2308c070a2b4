# The native toolchain on linux-64. `npm run build` installs it into a per-user cache.
name: meshlens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.9 # CUDA 13 would drop Pascal and Volta, and need driver 580
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cccl
  - gxx_linux-64=13
  - sysroot_linux-64=2.28 # the oldest glibc that VS Code runs on
  - cmake
  - ninja
  - tbb-devel=2021.7 # later builds need a newer libstdc++ than Debian 12 has
  - fast_float
  - clang-format=22
