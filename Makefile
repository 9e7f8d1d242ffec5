# Every target first sets up what it needs in .venv. Python 3.11 or later is all that you need.
PYTHON ?= python3
# The release that the tests run on. `make TORCH=torch ...` takes the newest.
TORCH ?= torch==2.13.0
BIN := .venv/bin

.PHONY: demo test lint modules

demo: .venv/installed  # Cluster 2,000 real texts, with no download, and write a report
	$(BIN)/textcluster demo --force

test: .venv/installed-dev  # The tests and every notebook's checks, one thread to a process
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-dev  # The generated modules are laid out by nbdev, but must be free of faults
	$(BIN)/ruff check
	$(BIN)/ruff check --select F,B --ignore F401 textcluster
	$(BIN)/ruff format --check
	$(BIN)/mypy

modules: .venv/installed-dev  # Write textcluster/ from the notebooks
	$(BIN)/nbdev-clean
	$(BIN)/nbdev-export

.venv/torch:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$(TORCH)"
	touch $@

.venv/installed: .venv/torch settings.ini
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: .venv/torch settings.ini
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
