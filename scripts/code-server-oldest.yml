# An old VS Code, near the floor in package.json: `npm run test:oldest`.
name: meshlens-code-server-oldest
channels:
  - conda-forge
  - nodefaults
dependencies:
  - code-server=4.99.4
