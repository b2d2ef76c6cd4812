PYTHON ?= python3
VENV := .venv

# HOST counts only on make's command line: conda and some shells export one of their own.
HOST := 127.0.0.1
PORT ?= 8000

.PHONY: run bench faults fuzz test lint setup pins vendor

run: setup
	@exec $(VENV)/bin/python manage.py serve --host "$(HOST)" --port "$(PORT)"

test: setup
	$(VENV)/bin/python -m pytest --numprocesses auto --maxprocesses 4 --dist load --maxschedchunk 8 $(ARGS)

bench: setup
	@exec $(VENV)/bin/python -m benchmarks.scale $(ARGS)

faults: setup
	@exec $(VENV)/bin/python -m benchmarks.faults $(ARGS)

# mypy and the checks load the settings, which would otherwise create the real home.
lint: export LOREWELL_SECRET_KEY := unused
lint: export LOREWELL_HOME := $(CURDIR)/$(VENV)/unused-home
lint: export DATABASE_URL :=
lint: setup
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports
	$(VENV)/bin/python manage.py check --fail-level WARNING
	$(VENV)/bin/python manage.py makemigrations --check --dry-run

# The tools get an environment of their own, which CI never installs.
FUZZ_TOOLS := build/fuzzing-tools
fuzz: setup
	$(VENV)/bin/uv venv --quiet --allow-existing --python $(VENV)/bin/python $(FUZZ_TOOLS)
	$(VENV)/bin/uv pip install --quiet --system-certs --python $(FUZZ_TOOLS)/bin/python \
		--requirement benchmarks/fuzzing/requirements.txt
	$(VENV)/bin/python -m benchmarks.fuzzing --tools $(FUZZ_TOOLS) $(ARGS)

setup:
	@sh scripts/set-up-venv.sh "$(PYTHON)"

# Keeps the present pins where they still fit. `make pins ARGS=--upgrade` moves them.
pins: setup
	$(VENV)/bin/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--system-certs --no-annotate --custom-compile-command "make pins" --quiet \
		--output-file requirements.txt $(ARGS)

# Rebuilds static/vendor from the pins in frontend/. Only this needs Node.js.
vendor:
	cd frontend && npm ci --no-fund && node build.js
