name: Windows

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep line endings as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install NSIS
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"
      - name: Build
        run: build/windows.sh
      - name: Test
        run: build/windows.sh test
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: screenshots
          path: dist/screenshots
      - uses: actions/upload-artifact@v4
        with:
          name: programs
          path: dist/Jiancheng-*-windows-*
          compression-level: 0
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: programs
      - name: Attach the programs to the release, as a draft if it is new
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --draft --generate-notes
          gh release upload "$GITHUB_REF_NAME" Jiancheng-* --clobber
