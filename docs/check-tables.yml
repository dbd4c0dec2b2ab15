# Copy to .github/workflows/ in your own repository, and fill in the capitals.
name: Evidence
on: [push, pull_request]
permissions:
  contents: read
jobs:
  tables:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Pinned, because a newer Upheld may decide differently, and that is drift too.
      - run: pip install "git+UPHELD_REPOSITORY_URL@COMMIT"
      # Install here whatever your own matcher imports.
      - run: upheld report --check
