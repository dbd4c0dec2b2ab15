name: CI
on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # Upstream moves between our commits too.
permissions:
  contents: read
jobs:
  all-checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run
  # Hermes 0.19 does not install on 3.14, but newer hosts run on it.
  newest-python:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - run: make test
  # Upstream publishes no package after 0.19.0, so this installs its latest release from source.
  # This job has not been run.
  latest-hermes:
    runs-on: ubuntu-latest
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.14"
      - name: Install the latest release of Hermes
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=$(gh release view --repo NousResearch/hermes-agent --json tagName --jq .tagName)
          git clone --depth 1 --branch "$tag" https://github.com/NousResearch/hermes-agent "$RUNNER_TEMP/hermes"
          python -m venv "$RUNNER_TEMP/host"
          "$RUNNER_TEMP/host/bin/pip" install --quiet --editable "$RUNNER_TEMP/hermes"
          python -m compileall -q -j 0 "$RUNNER_TEMP/hermes" || true
      - run: make .venv/ready
      # From 0.23, a card runs only under a gateway.
      - run: .venv/bin/upheld scenario --mode enforce --gateway --hermes "$RUNNER_TEMP/host/bin/hermes" --out runs/latest
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: latest-hermes
          path: runs/latest
