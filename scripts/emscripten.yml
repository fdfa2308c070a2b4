# The WebAssembly toolchain, which only `npm run package` and `npm run test:wasm` install.
name: meshlens-emscripten
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
  - cmake
  - ninja
  - fast_float
