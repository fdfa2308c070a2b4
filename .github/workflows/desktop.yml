# Builds the packages, and tries each in desktop VS Code on the systems that it is for.
name: Desktop

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      # Compiling each kernel for seven GPUs is most of this job.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: npm run package
        env:
          MESHLENS_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            meshlens-*.vsix
            meshlens-*.tgz
          if-no-files-found: error

  desktop:
    needs: packages
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, package: linux-x64, display: xvfb-run -a }
          - { os: windows-latest, package: universal }
          - { os: macos-latest, package: universal }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: packages
      - run: npm run setup
      - name: The extension in desktop VS Code
        run: |
          MESHLENS_VSIX=$(ls meshlens-${{ matrix.package }}-*.vsix)
          export MESHLENS_VSIX
          ${{ matrix.display }} npx mocha --fail-zero test/vscode/rig/extension-host.test.ts
        env:
          MESHLENS_VSCODE: desktop
      - name: The command line from the tarball
        run: |
          npm install --global ./meshlens-*.tgz
          meshlens solidify test/cases/open-box.obj -o box.stl --require 'after.sound==true'
