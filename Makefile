PYTHON ?= python3
DATA ?= ../shared/data

# Two environments, so that the demo never waits for PyTorch.
DEMO := .venv-demo
DEV := .venv

.PHONY: demo test model accuracy speed

demo: $(DEMO)/installed
	@echo "These threads are made up, about an imaginary notes app (examples/made-up-issues.jsonl)."
	@echo
	@$(DEMO)/bin/threadsift digest examples/made-up-issues.jsonl

# The demo runs first: its plain install can resolve other library versions than the test environment.
test: demo $(DEV)/installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/pytest

# Stop it at any time: the next run goes on from the last checkpoint in runs/bundled.
model: $(DEV)/installed
	$(DEV)/bin/python -m threadsift.training.bundled --data $(DATA) \
		--added-labels labels/model-labelled.jsonl --checkpoints runs/bundled

accuracy speed: $(DEV)/installed
	$(DEV)/bin/python -m benchmarks.$@ --data $(DATA)

$(DEMO)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(DEV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(DEV)
	$(DEV)/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[test]"
	@touch $@
