PYTHON ?= python3
VENV ?= .venv
DATA ?= data
TORCH ?= torch==2.13.0
BIN := $(VENV)/bin

.PHONY: demo test lint model

demo: $(VENV)/.installed
	$(BIN)/namedrop tag examples/posts.csv --catalog examples/films.csv --type film

test: $(VENV)/.tests-installed
	$(BIN)/python -m pytest -q

lint: $(VENV)/.tests-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

model: $(VENV)/.installed
	$(BIN)/pip install -q -e ".[train]" "$(TORCH)"
	$(BIN)/python -m recipe --data $(DATA) --work work --download

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/.tests-installed: $(VENV)/.installed
	$(BIN)/pip install -q -e ".[test,train]" "$(TORCH)"
	touch $@
