# Needs only make and Python 3.8+. Everything else is fetched.
PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
UV := .tools/uv/$(SCRIPTS)/uv
PROGRAM := .venv/.program
INSTALLED := .venv/.installed
# The machine's Python if every dependency has a wheel for it. Else uv finds or fetches another.
GOOD_PYTHON = $(shell $(PYTHON) -c 'import sys, sysconfig; \
	good = sys.implementation.name == "cpython" and (3, 11) <= sys.version_info < (3, 15); \
	good = good and not sysconfig.get_config_var("Py_GIL_DISABLED"); \
	print(sys.executable if good else "cpython>=3.11,<3.15")')
SYNC = $(UV) sync --frozen --python "$(GOOD_PYTHON)"
# A run of the tests imports only some of the dependencies' files, and compiles those itself.
COMPILE := $(if $(CI),,--compile-bytecode)
WEB_INSTALLED := web/node_modules/.package-lock.json
BUNDLE := src/ayextractor/report/static/report.js

# Where hatch_build.py puts Node.js if the machine has none that is recent enough.
export PATH := $(CURDIR)/.tools/node/bin:$(CURDIR)/.tools/node:$(PATH)
# The tests start hundreds of processes, and each would compile the program anew.
unexport PYTHONDONTWRITEBYTECODE

.DEFAULT_GOAL := help
.PHONY: help install models demo test test-unit test-integration test-web test-gpu test-live \
	test-local-servers test-coverage benchmarks lint format typecheck typecheck-python \
	typecheck-web clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  %-20s %s\n", $$1, $$2}' Makefile

$(UV):
	@echo "Fetching uv"
	$(PYTHON) -m venv .tools/uv
	.tools/uv/$(SCRIPTS)/python -m pip install --quiet uv

$(WEB_INSTALLED): web/package-lock.json | $(UV)
	$(UV) run --quiet --no-project --isolated --python "$(GOOD_PYTHON)" \
		--with hatchling --with py-rattler python hatch_build.py
	cd web && npm ci --include=dev --ignore-scripts

$(BUNDLE): $(WEB_INSTALLED) $(wildcard web/*.ts web/*.html web/src/*/*.* web/src/*/*/*.*)
	cd web && npm run build

$(PROGRAM): pyproject.toml uv.lock | $(UV) $(BUNDLE)
	$(SYNC) --no-dev --inexact $(COMPILE)
	$(BIN)/python -m compileall -q -j 0 src
	@touch $@

$(INSTALLED): $(PROGRAM)
	$(SYNC)
	@touch $@

install: $(BUNDLE) $(INSTALLED) ## Make .venv, with the program and its development tools

# The demo and the tests use the reader whose download is under 1 GB.
demo models: export RESEARCH_READER = small
models: $(BUNDLE) $(PROGRAM) ## Fetch the parser, the search models and the small reader
	$(BIN)/ayextractor models

demo: models ## Analyse the documents in examples/ into output/, and answer a question
	$(BIN)/ayextractor analyze examples
	$(BIN)/ayextractor entity Kittiwake
	$(BIN)/ayextractor report
	$(BIN)/kgl ask "Who is the chief engineer of the company that built the Kittiwake?"

test: install ## Run every check that needs no key or GPU
	$(MAKE) --jobs=2 typecheck lint test-web
	$(MAKE) test-unit
	$(MAKE) test-integration

test-unit: install ## Run the tests that need no model, program or browser
	$(BIN)/pytest tests/unit --numprocesses 2

# The tests fill both cores, so idle threads must not spin.
test-integration: export OPENBLAS_NUM_THREADS = 1
test-integration: install models ## Run the tests that use real models, servers, OCR and a browser
	$(BIN)/pytest tests/integration --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-web: install ## Run the unit tests of the pages' scripts
	cd web && npm test

test-gpu: install ## Compare each GPU back end that is installed with the CPU
	$(BIN)/pytest tests/integration/models/compute -m gpu -rs

test-live: install ## Run the provider suite on real services, with your keys and at your cost
	$(BIN)/pytest tests/integration/models/llm -m live

test-local-servers: install models ## Fetch llama.cpp, Ollama and a small model, and analyse through them
	$(BIN)/pytest tests/local_servers -m local_servers

test-coverage: install models ## Run the Python tests and write htmlcov/
	$(BIN)/pytest --cov=ayextractor --cov-report=term-missing:skip-covered --cov-report=html

benchmarks: install models ## Measure all that docs/measurements.md gives, on the files in DATA (hours)
	$(BIN)/python benchmarks/run_all.py "$(DATA)"

lint: install ## Check style and the layers' imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	cd web && npm run lint

format: install ## Format the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	cd web && npm run format

typecheck: typecheck-python typecheck-web ## Check types

typecheck-python: install
	$(BIN)/mypy

typecheck-web: install
	cd web && npm run typecheck

clean: ## Remove all that make has made, except libraries and fetched models
	rm -rf .venv .tools dist htmlcov .coverage .hypothesis .*_cache web/node_modules
	rm -rf $(dir $(BUNDLE)) src/ayextractor/server/static
	find src tests benchmarks -name __pycache__ -prune -exec rm -rf {} +
