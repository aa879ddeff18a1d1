PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify test lint lock

verify: .venv/.runtime
	$(BIN)/banditproof verify $(ARGS)

test: lint
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/.runtime: pyproject.toml requirements/runtime.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "banditproof needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --only-binary :all: -r requirements/runtime.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/.development: .venv/.runtime requirements/development.txt
	$(BIN)/pip install --quiet --only-binary :all: -r requirements/development.txt
	touch $@

# Needs uv. One file pins every supported Python version and platform, by markers.
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--only-binary :all: --prerelease disallow --no-annotate --custom-compile-command "make lock"

lock:
	$(COMPILE) -o requirements/runtime.txt
	$(COMPILE) --extra cluster --group dev -c requirements/runtime.txt -o requirements/development.txt
