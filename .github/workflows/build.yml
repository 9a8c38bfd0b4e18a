name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # Without CI, the tests that need the benchmark models are skipped instead of failing.
      - name: Test
        run: env -u CI cargo test --workspace --locked
      - name: Build the command
        run: cargo build --release --locked --package tcsat
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: auto
      - name: Test the wheel
        run: |
          python -m pip install dist/*.whl pandas pytest pytest-xdist
          python -m pytest python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: tcsat-${{ matrix.os }}
          path: |
            dist/*.whl
            target/release/tcsat
            target/release/tcsat.exe
