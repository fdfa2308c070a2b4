# Lints and formats the benchmarks' Python.
name: meshlens-ruff
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ruff=0.16
