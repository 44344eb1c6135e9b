PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slurm test-install lint bench

run: .venv/installed
	$(BIN)/snakemake --cores all --quiet rules host --config preset=demo
	@echo "Open $(CURDIR)/results/demo/index.html"

test: .venv/installed
	$(BIN)/pytest

test-slurm: .venv/installed
	$(BIN)/pytest -m slurm

test-install: .venv/installed
	$(BIN)/pytest -m install

bench: .venv/installed .venv-peers/installed
	$(BIN)/python benchmarks/speed.py $(DATA) $(OPTIONS)

.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	.venv-peers/bin/python benchmarks/peers.py warm_up
	touch $@

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile rules
	$(BIN)/snakemake --lint --config preset=demo

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "textkin needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[research,test,lint]'
	touch $@
