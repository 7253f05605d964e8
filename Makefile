PYTHON ?= python3
VENV ?= .venv
BIN = $(abspath $(VENV))/bin
PROJECT ?= examples/library
COPIES ?= 10
CORPUS ?= build/corpus

.PHONY: demo test lint test-install test-editors bench model wheel

demo: $(VENV)/.runs
	$(BIN)/python examples/demo.py

test: $(VENV)/.develops
	PATH="$(BIN):$$PATH" $(BIN)/python -m pytest --ignore tests/editors --ignore tests/install

lint: $(VENV)/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-install: $(VENV)/.develops
	$(BIN)/python -m pytest tests/install

test-editors: $(VENV)/.develops
	PATH="$(BIN):$$PATH" bash editors/test.sh

bench: $(VENV)/.develops
	$(BIN)/python benchmarks/speed.py $(PROJECT) $(if $(JDTLS),--jdtls '$(JDTLS)')
	$(BIN)/python benchmarks/speed.py $(PROJECT) --copies $(COPIES) $(if $(JARS),--jars '$(JARS)')

model: $(VENV)/.develops
	$(BIN)/python -m nextcall_training.shipped $(CORPUS)

wheel: $(VENV)/.develops
	$(BIN)/python -m build --wheel

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.runs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

$(VENV)/.develops: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[cluster,dev,train]'
	touch $@ $(VENV)/.runs
