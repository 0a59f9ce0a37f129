PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench install

demo: install
	$(BIN)/meshdb demo

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist loadgroup

bench: install
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[bench]'
	$(BIN)/python -m benchmarks.scale large
	$(BIN)/python -m benchmarks.scale samples
	$(BIN)/python -m benchmarks.load_bioasq
	$(BIN)/python -m benchmarks.load_nlm
	$(BIN)/python -m benchmarks.cooccurrence
	$(BIN)/python -m benchmarks.models_embed
	$(BIN)/python -m benchmarks.models_predict
	$(BIN)/python -m benchmarks.models_train
	$(BIN)/python -m benchmarks.models_train --model google/bert_uncased_L-2_H-128_A-2 --articles 4000 --epochs 2 --test-articles 3000
	$(BIN)/python -m benchmarks.models_linear

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable .
	touch $@

# The tests also open a warehouse with the oldest DuckDB that it must open in.
.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev,ray]'
	$(BIN)/pip install --quiet --no-compile --no-deps --upgrade --target .venv/duckdb-1.2 duckdb==1.2.2
	touch $@
