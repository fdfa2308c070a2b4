# libFuzzer and the sanitizers, for test/fuzz/run.ts.
name: meshlens-fuzz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=19
  - compiler-rt=19
  - fast_float
