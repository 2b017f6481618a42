# Every target sets up .venv by itself. Choose the interpreter with: make demo PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# TensorFlow's wheels ask for different h5py releases on different Pythons, so pip chooses that one.
LOCK := $(BIN)/python -m uv pip compile pyproject.toml --quiet --universal --python-version 3.11 \
	--no-header --no-annotate --no-emit-package h5py

.PHONY: help demo lab test test-slow lint notebooks book bench data lock

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

demo: .venv/dev.done ## Run the tour: print its results, and save its pictures in tfml-demo/
	@$(BIN)/python -m tfml demo

lab: .venv/dev.done ## Open your own copy of the notebooks, tfml-lab/, in JupyterLab
	@$(BIN)/python -m tfml lab -- $(ARGS)

test: .venv/dev.done ## Run the quick tests, offline
	$(BIN)/python -m pytest -q $(ARGS)

test-slow: .venv/book.done ## Run every notebook, the full trainings, the book, and the installed wheel
	$(BIN)/python -m pytest -q -m slow $(ARGS)

lint: .venv/dev.done ## Check style, types and the rules for lecture.py
	$(BIN)/python -m ruff check .
	$(BIN)/python -m ruff format --check .
	$(BIN)/python -m scripts.lint_lectures
	$(BIN)/python -m mypy

notebooks: .venv/dev.done ## Rebuild notebooks/ from notebooks/src/ (some: ARGS=notebooks/src/04*)
	$(BIN)/python -m scripts.build_notebooks $(ARGS)

book: .venv/book.done ## Build the book, a site with the notebooks and the manual, in build/book/
	$(BIN)/python -m scripts.book

bench: .venv/bench.done ## Time tfml beside its peers (some, on more sets: ARGS="pca --data DIR")
	$(BIN)/python -m benchmarks $(ARGS)

data: .venv/data.done ## Rebuild the tables in data/ from the packages that carry them
	$(BIN)/python -m scripts.build_data

lock: .venv/dev.done ## Bring requirements/ into line with pyproject.toml (newer: ARGS=--upgrade)
	$(LOCK) --all-extras --group dev -o requirements/dev.txt $(ARGS)
	$(LOCK) --group bench -c requirements/dev.txt -o requirements/bench.txt $(ARGS)
	$(LOCK) --group book -c requirements/dev.txt -o requirements/book.txt $(ARGS)
	$(LOCK) --group data -c requirements/dev.txt -o requirements/data.txt $(ARGS)
	$(LOCK) --group colab --resolution lowest-direct -o requirements/oldest.txt $(ARGS)

.venv/made:
	@command -v "$(PYTHON)" >/dev/null || { \
		echo "tfml needs Python 3.11 or later, and '$(PYTHON)' was not found."; \
		echo "Install Python, or name yours: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "tfml needs Python 3.11 or later, and '$(PYTHON)' is older."; \
		echo "Name a newer one: make $(MAKECMDGOALS) PYTHON=python3.12"; exit 1; } >&2
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info >= (3, 16))' || { \
		echo "The packages that tfml pins run on Python 3.11 to 3.15, and '$(PYTHON)' is newer."; \
		echo "Name an older one: make $(MAKECMDGOALS) PYTHON=python3.13"; exit 1; } >&2
	@"$(PYTHON)" -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "'$(PYTHON)' lacks its venv module."; \
		echo "On Debian or Ubuntu: sudo apt install python3-venv"; exit 1; } >&2
	@"$(PYTHON)" -m venv .venv
	@touch $@

.venv/dev.done: requirements/dev.txt pyproject.toml .venv/made
	@echo "Installing into .venv. The first time, this downloads TensorFlow and takes a few minutes."
	@$(INSTALL) -r $<
	@$(INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

.venv/bench.done .venv/book.done .venv/data.done: .venv/%.done: requirements/%.txt .venv/dev.done
	@echo "Installing the $* group into .venv."
	@$(INSTALL) --no-deps -r $<
	@touch $@
