# Windows' own Node, for `npm run test:wine`. It is the major version that VS Code 1.90 has.
name: meshlens-windows-node
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs=20
