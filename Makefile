PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench film

run: .venv/app-installed
	$(BIN)/streamlit run streamlit_app.py --server.address 127.0.0.1 --server.fileWatcherType none $(FLAGS)

test: .venv/dev-installed
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks $(PARTS)

film: .venv/dev-installed
	$(BIN)/python -m tools.film

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app-installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements.txt
	touch $@

.venv/dev-installed: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@
