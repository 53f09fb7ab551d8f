# It needs the variable REGISTRY, a host and a path, and the secrets REGISTRY_USER and REGISTRY_PASSWORD.
name: Release
on:
  push: {tags: ["v*"]}
permissions: {contents: read}

jobs:
  build:
    name: build for ${{ matrix.processor }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      matrix:
        include:
          - {processor: amd64, runner: ubuntu-24.04}
          - {processor: arm64, runner: ubuntu-24.04-arm}
    container:
      image: debian:12
      options: --privileged  # buildah makes namespaces.
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      # The checkout is another user's, and the images are labelled with its commit.
      - run: git config --global --add safe.directory "$PWD"
      - run: make test images deb
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.processor }}
          if-no-files-found: error
          path: |
            build/images/*.tar
            build/*.deb

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: debian:12
      options: --privileged
    env:
      CI: "true"
      REGISTRY: ${{ vars.REGISTRY }}
      # buildah and Helm read the same form of file.
      REGISTRY_AUTH_FILE: /tmp/registry.json
      HELM_REGISTRY_CONFIG: /tmp/registry.json
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git python3
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: ci/install-packages images && ci/install-peers helm
      - uses: actions/download-artifact@v4
        with: {path: build/release}
      - run: printenv PASSWORD | buildah login --username "$LOGIN" --password-stdin "${REGISTRY%%/*}"
        env:
          LOGIN: ${{ secrets.REGISTRY_USER }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      - run: ci/release "$GITHUB_REF_NAME" "$REGISTRY" build/release
      - uses: actions/upload-artifact@v4
        with:
          name: chart
          path: |
            build/release/scrim-*.tgz
            build/release/digests.yaml
