# VS Code in a browser: `npm start` without a desktop VS Code, and the tests.
name: meshlens-code-server
channels:
  - conda-forge
  - nodefaults
dependencies:
  - code-server=4.114.0
