name: Test and package

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci --workspaces --include-workspace-root

      - name: All tests
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq xvfb xauth tmux openssh-server
          # Ubuntu keeps user namespaces, which Chromium's sandbox needs, from programs that it does not know.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npm test
          npm run check-install

      # The other tests start the agents in a sandbox that is written for Linux.
      - name: Portable tests
        if: runner.os != 'Linux'
        run: |
          npm run typecheck
          npx vitest run src/shared src/renderer src/main/desktop src/main/storage
        shell: bash

      - name: Package
        run: npm run package -- --installers
        shell: bash
        env:
          HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
          CSC_IDENTITY_AUTO_DISCOVERY: false
          # Or a pull request's app is not signed at all. Signing ad hoc needs no secret.
          CSC_FOR_PULL_REQUEST: true
      - uses: actions/upload-artifact@v4
        with:
          name: rejoin-${{ runner.os }}
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.exe
