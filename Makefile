PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed

.PHONY: run test lint messages bench

run: $(RUNNABLE)
	$(BIN)/figura serve --demo

test: $(INSTALLED)
	$(BIN)/figura fetch
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -r "$$home"' EXIT && \
	  FIGURA_HOME="$$home" $(BIN)/figura makemigrations --check --dry-run

messages: $(INSTALLED)
	$(BIN)/python -m tests.messages

# `make bench ONLY=app` runs one. `PEERS=1` adds doccano and Label Studio.
# docs/benchmarks.md lists the other variables.
ONLY ?= app file_formats metaphor_methods metaphor_accuracy idiom_methods idiom_accuracy corpus_index dictionary crashes workers

bench: $(INSTALLED)
	$(BIN)/figura fetch
	for name in $(ONLY); do $(BIN)/python -m tests.benchmarks.$$name || exit; done

$(RUNNABLE): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing Figura into .venv. This takes a minute or two."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(INSTALLED): $(RUNNABLE)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
