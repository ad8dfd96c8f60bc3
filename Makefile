# `make` builds the results and the book, and `make test` runs the tests. Each sets itself up.
PYTHON ?= python3
BIN := .venv/bin
BUILD := $(BIN)/fairroll build $(if $(CORES),--cores $(CORES))
# Without uv on the PATH, a private copy goes into .tools/.
UV := $(if $(shell command -v uv),uv,.tools/bin/uv)
NEEDS_UV := $(filter .tools/%,$(UV))

.PHONY: book results pdf verify published test test-install test-slurm lint bench install

book: install
	@$(BUILD)

results: install
	@$(BUILD) --results-only

pdf: book
	@$(BIN)/snakemake pdf --cores 1 --quiet all
	@echo "The PDF is at $(CURDIR)/book/_build/fair-rolls.pdf"

verify: results
	@$(BIN)/fairroll verify

# Refreshes everything in git that is made from a build.
published: book
	$(BIN)/fairroll verify --update
	$(BIN)/python -m tests.book.anchors book/_build/html
	cp book/_build/source/figures/roll-against-buy.png docs/

test: install
	$(BIN)/pytest --numprocesses auto --dist loadgroup

test-install: install
	UV=$(UV) tests/install/installed.sh

# This runs as root, with Snakemake's Slurm plugin, so it has an environment of its own.
test-slurm: | $(NEEDS_UV)
	UV_PROJECT_ENVIRONMENT=.venv-slurm $(UV) run --locked --no-dev --extra slurm \
		tests/slurm/private-slurm.sh "$(CURDIR)/tests/slurm/same-counts.sh"

lint: install
	$(UV) lock --check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow

# StochRoll needs Python 3.12, so the benchmarks have an environment of their own. uv finds or
# fetches that Python, but would miss one that pyenv has installed and not selected.
bench: export PATH := $(PATH)$(addprefix :,$(lastword $(wildcard $(HOME)/.pyenv/versions/3.1[23]*/bin)))
bench: | $(NEEDS_UV)
	UV_PROJECT_ENVIRONMENT=.venv-bench $(UV) run --frozen --python '>=3.12' --no-dev --group bench \
		python -m benchmarks $(AREAS)

install: .venv/.installed

.venv/.installed: pyproject.toml uv.lock | $(NEEDS_UV)
	$(UV) sync --frozen
	@touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv
