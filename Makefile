PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
HARNESS := .venv-harness
TOOLS := .venv-other-tools
BASELINE := .venv-baseline
LM_EVAL := 0.4.13
CATALOGUED := lm-eval==$(LM_EVAL) inspect-evals==0.28.0 lighteval==0.13.0 crfm-helm==0.5.16

.PHONY: all site test test-harness test-tools lint docs catalog reference bench bench-site bench-items growth accuracy clean help
.DELETE_ON_ERROR:

all: $(VENV)/.installed ## Build marts/ from raw/ and print the brackets
	@$(BIN)/floorboard build

site: all ## Write the web site to site/; it takes submissions at the git remote
	@$(BIN)/floorboard site

test: $(VENV)/.dev ## Run the tests, on every core
	$(BIN)/pytest --numprocesses auto --dist loadgroup

test-harness: $(VENV)/.dev $(HARNESS)/.installed ## Test `record` and the Submit page on the real harness (installs PyTorch)
	PATH="$(CURDIR)/$(HARNESS)/bin:$$PATH" $(BIN)/pytest -m harness

test-tools: $(VENV)/.dev $(TOOLS)/.installed ## Read back real runs of Inspect and lighteval (installs PyTorch)
	TOOLS_BIN="$(CURDIR)/$(TOOLS)/bin" $(BIN)/pytest -m tools

lint: $(VENV)/.dev ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: all ## Regenerate tables.md, commands.md, problems.md and keys.md in docs/
	$(BIN)/python docs/make_tables.py marts/floorboard.duckdb > docs/tables.md
	$(BIN)/python docs/make_commands.py > docs/commands.md
	$(BIN)/python docs/make_problems.py marts/floorboard.duckdb > docs/problems.md
	$(BIN)/python docs/make_keys.py > docs/keys.md

catalog: $(VENV)/.installed ## Make the Parquet files in catalog/ from the tools' task definitions; see docs/catalog.md
	wheels=$$(mktemp -d) && trap 'rm -r "$$wheels"' EXIT && \
	$(BIN)/pip download --quiet --no-deps --only-binary :all: --dest "$$wheels" $(CATALOGUED) && \
	$(BIN)/python catalog/make.py "$$wheels"

reference: $(VENV)/.installed ## Stage raw/reference/ into catalog/reference/, after a change to its tables
	$(BIN)/python catalog/stage_reference.py

bench: $(VENV)/.dev $(BASELINE)/.installed ## Time builds beside a json and pandas script; see docs/performance.md
	$(BIN)/python benchmarks/speed.py --baseline-python $(BASELINE)/bin/python $(ARGS)

bench-site: $(VENV)/.dev ## Time the sites of 5,000 models and of 3,000 checkpoints; see docs/performance.md
	$(BIN)/python benchmarks/big_site.py $(ARGS)

bench-items: $(VENV)/.dev ## Time the page of answers for 14,000 items in Chromium; see docs/performance.md
	$(BIN)/python benchmarks/big_items.py

growth: $(VENV)/.dev ## Measure time and memory on loads that are large in one direction; ARGS=--limits for the limits
	$(BIN)/python benchmarks/growth.py $(ARGS)

accuracy: $(VENV)/.dev ## Measure the estimates on real data: make accuracy DATA=folder; see docs/statistics.md
	$(BIN)/python benchmarks/accuracy.py $(DATA)

clean: ## Remove what a build or a test made, but not the environments
	[ ! -x $(BIN)/floorboard ] || $(BIN)/floorboard clean
	rm -rf .hypothesis .import_linter_cache .mypy_cache .pytest_cache .ruff_cache

help: ## List these targets
	@grep -h '^[a-z-]*:.*## ' Makefile | awk -F ':.*## ' '{printf "%-13s %s\n", $$1, $$2}'

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "floorboard needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@$(BIN)/python -m compileall -q floorboard pipeline
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@$(BIN)/python -m compileall -q floorboard pipeline
	@touch $@ $(VENV)/.installed

$(HARNESS)/.installed:
	$(PYTHON) -m venv $(HARNESS)
	$(HARNESS)/bin/pip install --quiet torch==2.13.0 'lm-eval[hf]==$(LM_EVAL)'
	@touch $@

# lighteval 0.13 hashes text, which xxhash 4 refuses.
$(TOOLS)/.installed:
	$(PYTHON) -m venv $(TOOLS)
	$(TOOLS)/bin/pip install --quiet torch==2.13.0 inspect-ai==0.3.298 lighteval==0.13.0 'xxhash<4'
	@touch $@

# pandas stays out of floorboard's environment, where it would slow pandera's import fourfold.
$(BASELINE)/.installed:
	$(PYTHON) -m venv $(BASELINE)
	$(BASELINE)/bin/pip install --quiet pandas pyarrow
	@touch $@
