name: CI

# Pushes to main are checked by the release workflow, which calls this one.
on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  stage:
    name: ${{ matrix.stage }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # The same list as STAGES in .ci/run.
        stage: [static, test, node24, lowest-peers, packages, releases, runtimes, front-ends, packaging, bench]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # `pnpm check:releases` takes released commits from the history.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - name: Cache pnpm's store
        uses: actions/cache@v4
        with:
          path: ~/.local/share/pnpm/store
          key: pnpm-${{ runner.os }}-${{ hashFiles('pnpm-lock.yaml') }}
      # A saved cache never changes, so each commit saves its own and starts from the latest.
      - name: Cache the builds
        if: matrix.stage != 'static' && matrix.stage != 'lowest-peers'
        uses: actions/cache@v4
        with:
          path: .turbo/cache
          key: turbo-${{ matrix.stage }}-${{ hashFiles('pnpm-lock.yaml') }}-${{ github.sha }}
          restore-keys: turbo-${{ matrix.stage }}-${{ hashFiles('pnpm-lock.yaml') }}-
      - name: Cache llama.cpp and Node 24
        id: tools
        if: matrix.stage == 'test' || matrix.stage == 'node24'
        uses: actions/cache@v4
        with:
          path: .tools
          key: tools-${{ runner.os }}-${{ matrix.stage }}-${{ hashFiles('.ci/run') }}
      - if: steps.tools.outcome == 'success' && steps.tools.outputs.cache-hit != 'true'
        uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run ${{ matrix.stage }}

  # One check for a branch rule to require. It runs after a failure too, since GitHub counts a skipped job as passed.
  ci:
    needs: stage
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - run: test "$RESULT" = success
        env:
          RESULT: ${{ needs.stage.result }}
