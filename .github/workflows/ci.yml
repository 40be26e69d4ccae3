name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libudev-dev
      - run: cargo build --locked --release -p farhold -p farhold-tools --features farhold/gamepad
      - name: Gather the programs and their licences
        run: |
          mkdir dist
          end=${{ runner.os == 'Windows' && '.exe' || '' }}
          cp "target/release/farhold$end" "target/release/farhold-tools$end" dist
          dist/farhold-tools run docking
          .ci/notices >dist/NOTICES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: farhold-${{ runner.os }}
          path: dist
