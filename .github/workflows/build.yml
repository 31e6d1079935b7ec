name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: |
          python -m pip install --editable ".[dev]"
          python -m pytest --numprocesses 2

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A bundle needs a C library as new as its builder's, so Linux builds in Debian 12.
          - { system: ubuntu-24.04, container: "python:3.11-bookworm" }
          - { system: windows-2025 }
          - { system: macos-15 }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install nsis --no-progress --yes
      - run: python packaging/build.py

      - name: Install the package
        if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install --yes ./dist/*.deb
          echo "CARDKEEP_PROGRAM=/usr/bin/cardkeep" >> "$GITHUB_ENV"
      - name: Run the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item dist/*-setup.exe).FullName -ArgumentList /S -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          "CARDKEEP_PROGRAM=$env:LOCALAPPDATA\Programs\Cardkeep\cardkeep.exe" >> $env:GITHUB_ENV
      - name: Copy the app from its disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Cardkeep.app" /Applications/Cardkeep.app
          hdiutil detach "$RUNNER_TEMP/image"
          codesign --verify --deep /Applications/Cardkeep.app
          echo "CARDKEEP_PROGRAM=/Applications/Cardkeep.app/Contents/MacOS/cardkeep" >> "$GITHUB_ENV"

      - name: Use what was installed
        run: |
          python -m pip install --editable ".[dev]"
          python -m pytest tests/packaging/test_installed.py -k installer
      - uses: actions/upload-artifact@v6
        with:
          name: cardkeep-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Check that the tag names the version that was built
        run: test -f "Cardkeep-${GITHUB_REF_NAME#v}-setup.exe"
      - name: Publish the installers
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.deb *.exe *.dmg > SHA256SUMS
          changes="$GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md"
          gh release create "$GITHUB_REF_NAME" --verify-tag --title "Cardkeep ${GITHUB_REF_NAME#v}" \
            --notes "The [changelog]($changes) lists what is new, and the steps of an upgrade." \
            ./*.deb ./*.exe ./*.dmg SHA256SUMS
