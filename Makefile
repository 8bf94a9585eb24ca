PORT ?= 8000
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

unexport PYTHONDONTWRITEBYTECODE  # without bytecode, each process of a site takes a second longer to start

.PHONY: run test lint requirements

run: .venv/installed
	@exec $(BIN)/filmtrust serve --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses=2
	TEST_DATABASE=postgresql $(BIN)/pytest --numprocesses=2 --ignore=tests/site/readers \
		tests/faults tests/live/test_serve.py tests/live/test_backups.py tests/site tests/privacy/test_every_route.py

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Pins the dependencies in pyproject.toml. It needs uv.
requirements:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		--constraints requirements.txt -o requirements-dev.txt

.venv/installed: requirements.txt pyproject.toml
	@test -n "$(PYTHON)" || { echo "FilmTrust needs Python 3.11 or newer." >&2; exit 1; }
	@echo "Installing into .venv. The first time takes a minute or two." >&2
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(INSTALL) --requirement requirements.txt --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	@$(INSTALL) --requirement requirements-dev.txt
	@touch $@
