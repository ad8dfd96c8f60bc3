# `make` builds the results and the book; `make test` runs the tests.
PYTHON ?= python3
CORES ?= all
BIN := $(CURDIR)/.venv/bin
# Without uv on the PATH, a private copy goes into .tools/.
UV := $(if $(shell command -v uv),uv,.tools/bin/uv)

.PHONY: book test install

book: install
	@"$(BIN)/snakemake" --cores $(CORES)

test: install
	"$(BIN)/pytest" -n auto

install: .venv/.installed

.venv/.installed: pyproject.toml uv.lock | $(filter .tools/%,$(UV))
	$(UV) sync --locked
	@touch $@

.tools/bin/uv:
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv
