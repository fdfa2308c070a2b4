# Keeps compiled files between builds and between clones.
name: meshlens-ccache
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4.*
