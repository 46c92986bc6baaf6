PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

# Run the tests that match a marker expression: most of them side by side, then crowds and kills
# one at a time. pytest's status 5 means that a pass had no test.
OR_NONE := || test $$? -eq 5
define run_tests
$(BIN)/pytest -n 3 --dist worksteal -m "($(1)) and not alone" $(ARGS) $(if $(ARGS),$(OR_NONE))
$(BIN)/pytest -m "($(1)) and alone" $(ARGS) $(OR_NONE)
endef

.PHONY: run install test test-slow test-all test-postgres lint requirements

run: .venv/run-installed
	$(BIN)/firstplay demo --port $(PORT)

install: .venv/dev-installed

test: .venv/dev-installed
	$(call run_tests,not slow)

test-slow: .venv/dev-installed
	$(call run_tests,slow)

test-all: test test-slow

# It needs a server: .venv/bin/python -m tests.support.services make test-postgres
test-postgres: export FIRSTPLAY_TEST_ON_POSTGRES := 1
test-postgres: .venv/dev-installed
	$(call run_tests,database and not once and not browser)

lint: .venv/dev-installed node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npx eslint .
	npx tsc

# Needs uv. Run it after changing the ranges in pyproject.toml.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
requirements:
	$(COMPILE) pyproject.toml -o requirements.txt
	$(COMPILE) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/run-installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Firstplay needs Python 3.11 or newer. Name one, as in: make run PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@echo "Installing Firstplay's dependencies. This takes a minute or two, once."
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/dev-installed: requirements-dev.txt .venv/run-installed
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
