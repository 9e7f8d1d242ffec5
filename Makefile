# Every target first sets up what it needs in .venv. Python 3.11 or later is all that you need,
# with Node.js 20 or later to check the report's script, and Quarto for the site and the README.
PYTHON ?= python3
# The release that the tests run on. `make TORCH=torch ...` takes the newest.
TORCH ?= torch==2.13.0
# The notebook that `outputs` runs, and the arguments of pytest.
NB ?= nbs
TESTS ?= --numprocesses auto --maxprocesses 4 --dist worksteal
BIN := .venv/bin
# What installs all but torch. `make INSTALLER=uv ...` is faster, but reads none of pip's settings.
INSTALLER ?= pip
INSTALL := $(if $(filter uv,$(INSTALLER)),$(BIN)/uv pip install --python $(BIN)/python,$(BIN)/pip install)
# uv does not read pip's settings, and would fetch the large torch.
UV_INDEXES := $(if $(PIP_EXTRA_INDEX_URL),--index-strategy unsafe-best-match) \
  $(addprefix --extra-index-url ,$(PIP_EXTRA_INDEX_URL))

.PHONY: demo lab student-copy test test-oldest lint modules outputs docs serve readme quarto

demo: .venv/installed  # Cluster 2,000 real texts, with no download, and write a report
	$(BIN)/textcluster demo --force

lab: .venv/installed-lab  # Open the course in JupyterLab
	@# Or Node.js would read our package.json for JupyterLab's scripts, and print pages of errors
	@echo '{}' > .venv/package.json
	$(BIN)/jupyter lab nbs

student-copy:  # Write the course without its solutions, in student-copy/
	$(PYTHON) -m tools.exercises student-copy

test: .venv/installed-dev node_modules  # The tests and every notebook's checks
	npm test --silent
	OMP_NUM_THREADS=1 $(BIN)/pytest -q $(TESTS)

test-oldest: .venv/installed-oldest  # The same, on the lower bound of every dependency
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install --quiet --python .venv/oldest --resolution lowest-direct --upgrade \
	  $(UV_INDEXES) -e ".[dev]"
	OMP_NUM_THREADS=1 .venv/oldest/bin/pytest -q $(TESTS)

lint: .venv/installed-dev node_modules  # nbdev lays out the modules, but they must have no fault
	npm run --silent lint
	$(BIN)/ruff check
	$(BIN)/ruff check --select F,B --ignore F401 textcluster
	$(BIN)/ruff format --check
	$(BIN)/mypy

modules: .venv/installed-dev  # Write textcluster/ from the notebooks
	$(BIN)/nbdev-clean
	$(BIN)/nbdev-export

outputs: .venv/installed-dev  # Run notebooks, slow cells too, and store what they show
	$(BIN)/nbdev-test $(NB) --save --flags slow --n-workers 0
	$(BIN)/nbdev-clean

docs: quarto .venv/installed-dev .venv/installed-docs  # Build _docs/ from the stored outputs
	rm -rf _proc
	PYTHONPATH=. $(BIN)/nbdev-docs --n-workers 1
	$(BIN)/python -m tools.downloads _docs
	$(BIN)/lychee --offline --include-fragments --no-progress '_docs/**/*.html' *.md
	$(BIN)/pytest -q tests/site_in_a_browser.py

serve:  # Show the built site. Opened as files, its pages cannot search
	@test -d _docs || $(MAKE) docs
	$(PYTHON) -m http.server --bind 127.0.0.1 --directory _docs

readme: quarto  # Run the front page on the latest benchmark results, and write README.md from it
	$(MAKE) outputs NB=nbs/index.ipynb
	rm -rf _proc index_files
	PYTHONPATH=. $(BIN)/nbdev-proc-nbs
	PYTHONPATH=. $(BIN)/nbdev-readme

quarto:
	@command -v quarto > /dev/null || { \
	  echo "This needs Quarto. Get it from https://quarto.org/docs/get-started/, or with"; \
	  echo "  conda create -n quarto -c conda-forge quarto && conda activate quarto"; exit 1; }

node_modules: package-lock.json
	npm ci --silent
	touch $@

.venv/torch:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$(TORCH)"
	touch $@

.venv/pip: .venv/torch
	touch $@

.venv/uv: .venv/torch
	$(BIN)/pip install --quiet uv
	touch $@

.venv/installed: .venv/$(INSTALLER) settings.ini
	$(INSTALL) --quiet --editable .
	touch $@

.venv/installed-%: .venv/$(INSTALLER) settings.ini  # With the extra of that name
	$(INSTALL) --quiet --editable ".[$*]"
	touch $@ .venv/installed
