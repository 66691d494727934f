name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    name: All checks on Debian
    runs-on: ubuntu-latest
    # Without an init process, nothing would reap the programs that the tests orphan.
    container:
      image: node:20-bookworm
      options: --init
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Wine refuses a folder that is not its user's, as the job's home is not.
      - run: HEATLINE_TOOLS=/opt/heatline-tools .ci/run

  system:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --ignore-scripts
      - id: package
        run: npm run package

      # An empty CI lets the tests that need perf, Wine or code-server be skipped.
      - name: Engine, CLI and language server
        run: CI='' npx vitest run --project unit --project server
      - name: Recording
        if: ${{ !cancelled() && steps.package.outcome == 'success' }}
        env:
          # On Windows, the tests that Linux runs under Wine use Node directly.
          PROJECT: ${{ runner.os == 'Windows' && 'wine' || 'recording' }}
        run: CI='' npx vitest run --project "$PROJECT"
      - name: Desktop VS Code, through @vscode/test-electron
        if: ${{ !cancelled() && steps.package.outcome == 'success' }}
        env:
          WITH_DISPLAY: ${{ runner.os == 'Linux' && 'xvfb-run' || 'env' }}
        run: CI='' "$WITH_DISPLAY" npx vitest run test/workbench/api.test.ts
