PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test test-engines lint docs benchmarks

demo: .venv/.runtime
	$(BIN)/rocfront demo

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist loadfile

# Exports and lazy frames in PostgreSQL and Spark too. It needs PostgreSQL's programs, and Java.
test-engines: .venv/.dev .venv/.engines
	tests/with_engines.sh $(BIN)/pytest -q tests/io/export tests/io/test_partitions.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.docs
	rm -rf site docs/reference
	$(BIN)/python -m sphinx -q -W -c docs/site . site
	@echo "Open site/index.html"

benchmarks: .venv/.benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	@touch $@

.venv/.dev .venv/.docs .venv/.benchmarks .venv/.engines: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[$*]'
	@touch $@
