PYTHON ?= python3
BIN = .venv/bin

.PHONY: site serve test lint bench
.PRECIOUS: .venv/has-%

site: .venv/installed
	$(BIN)/python build.py

serve: .venv/installed
	$(BIN)/python build.py serve

test: .venv/has-test
	$(BIN)/python -m pytest -n auto

lint: .venv/has-lint .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench
	$(BIN)/python benchmarks/run.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
