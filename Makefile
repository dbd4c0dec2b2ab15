PYTHON ?= python3
BIN := .venv/bin
# Without bytecode, every process that a test starts compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: evaluate test test-hermes lint reference

evaluate: .venv/ready
	$(BIN)/upheld evaluate

test: .venv/ready
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not hermes and not browser"

test-hermes: .venv/ready
	$(BIN)/pytest -q -n 2 -m "hermes or browser"

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/ready
	$(BIN)/python scripts/reference.py

# --compile: without bytecode, each Hermes worker takes about three times as long to start.
.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --compile --constraint constraints.txt --editable ".[dev,hermes]"
	touch $@
