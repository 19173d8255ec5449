ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint install

run: install  ## Run the main job. Pass flags as ARGS="--dump kb.nt".
	@PATH="$$PWD/$(BIN):$$PATH" numkb run $(ARGS)
	@echo "(To have the numkb command in this shell: source $(BIN)/activate)"

test: .venv/dev-installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("numkb needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) torch
	$(INSTALL) --editable .
	-@$(BIN)/numkb install-faiss-gpu --if-gpu
	@touch $@

.venv/dev-installed: .venv/installed
	$(INSTALL) --editable '.[dev]'
	@touch $@
