PYTHON ?= python3
DATA ?= ../shared/data

# Two environments, so that the demo never waits for PyTorch.
DEMO := .venv-demo
DEV := .venv
ACTIONLINT := $(if $(shell command -v actionlint),,.tools/bin/actionlint)

.PHONY: demo test docs model accuracy feedback speed

demo: $(DEMO)/installed
	@echo "These threads are made up, about an imaginary notes app (examples/made-up-issues.jsonl)."
	@echo
	@$(DEMO)/bin/threadsift digest examples/made-up-issues.jsonl

# The demo runs first: its plain install can resolve other library versions than the test environment.
test: demo $(DEV)/installed .specs/fetched $(ACTIONLINT)
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(DEV)/bin/lint-imports --no-cache
	OMP_NUM_THREADS=1 $(DEV)/bin/pytest --numprocesses 2 --dist loadfile

docs: $(DEMO)/installed
	$(DEMO)/bin/python docs/make_commands.py

# Stop it at any time: the next run goes on from the last finished stage in runs/bundled.
model: $(DEV)/installed
	$(DEV)/bin/python -m recipes.bundled --data $(DATA) --run runs/bundled
	$(DEV)/bin/python -m recipes.card_thresholds --data $(DATA)
	$(DEV)/bin/python -m recipes.pair_scorer --data $(DATA)
	$(DEV)/bin/python -m recipes.publishing runs/bundled
	$(DEV)/bin/python -m benchmarks.bot_threshold --data $(DATA) --write

accuracy feedback speed: $(DEV)/installed
	$(DEV)/bin/python -m benchmarks.$@ --data $(DATA)

# GitHub's own specs, which the tests' stand-in server is checked against.
.specs/fetched:
	mkdir -p .specs
	cd .specs && npm pack --silent @octokit/openapi@24.0.0 @octokit/graphql-schema@16.0.0
	tar -xzf .specs/octokit-openapi-24.0.0.tgz -C .specs --strip-components=2 package/generated/api.github.com.json
	tar -xzf .specs/octokit-graphql-schema-16.0.0.tgz -C .specs --strip-components=1 package/schema.graphql
	rm .specs/*.tgz
	@touch $@

.tools/bin/actionlint:
	micromamba create --yes --quiet --prefix $(CURDIR)/.tools --channel conda-forge actionlint

$(DEMO)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(DEV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(DEV)
	$(DEV)/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[test]"
	@touch $@
