name: CI
on:
  push: {branches: [main]}
  pull_request:
permissions: {contents: read}

jobs:
  make:
    name: make ${{ matrix.targets }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        targets: [test e2e, lint, sanitize, race]
    container:
      image: debian:12
      options: --privileged  # The end-to-end tests make namespaces.
    env:
      CMAKE_FLAGS: -DSCRIM_WERROR=ON
      XDG_CACHE_HOME: /cache
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - uses: actions/cache@v4
        with:
          path: /cache
          key: ${{ matrix.targets }}-${{ github.sha }}
          restore-keys: ${{ matrix.targets }}-
      - run: make ${{ matrix.targets }}
      - if: matrix.targets == 'test e2e'
        uses: actions/upload-artifact@v4
        with:
          name: scrim
          path: |
            build/images/*.tar
            build/*.deb
