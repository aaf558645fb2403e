VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
# Compiling all of torch to bytecode would take longer than installing it.
INSTALL := $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable
DEMO := runs/demo
SOURCES := .venv/pyvenv.cfg setup.cfg setup.py constraints.txt $(wildcard host/*.* host/added/*.py)

.PHONY: demo test test-rooms test-whole lint check-install gpu-check setup

setup: .venv/installed

.venv/pyvenv.cfg: .python-version
	$(if $(filter $(VERSION).%,$(shell $(PYTHON) --version 2>/dev/null)),,$(error \
	  Python $(VERSION) is needed: install it from python.org or with `uv python install $(VERSION)`))
	$(PYTHON) -m venv --clear .venv

.venv/installed: $(SOURCES)
	$(INSTALL) '.[train]'
	touch $@

.venv/installed-dev: $(SOURCES)
	$(INSTALL) '.[dev,export,serve,ray]'
	touch $@ .venv/installed

demo: setup
	$(BIN)/allennlp train training_configs/quickstart.jsonnet -s $(DEMO) --force
	$(BIN)/allennlp evaluate $(DEMO)/model.tar.gz fixtures/reviews/test.jsonl | grep -E '"(aste|ate|ote)_f1'
	$(BIN)/allennlp predict $(DEMO)/model.tar.gz fixtures/reviews/new.jsonl

# Two jobs at once, the longest first, keep both cores of a small machine busy.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(MAKE) --no-print-directory --jobs 2 test-rooms test-whole check-install lint

test-rooms: .venv/installed-dev
	$(BIN)/pytest --quiet --ignore-glob 'tests/test_*.py'

test-whole: .venv/installed-dev
	$(BIN)/pytest --quiet $(wildcard tests/test_*.py)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

gpu-check: .venv/installed-dev
	$(BIN)/python -m benchmarks.gpu_check

check-install: .venv/installed-dev
	bash tests/check_install.sh $(abspath $(BIN))/python
