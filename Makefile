# Each target sets up what it needs in .venv. Python 3.11 or later is the only requirement.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bounds lint bench wheel docs

demo: .venv/core.stamp
	mkdir -p build
	$(BIN)/cooc build sample_corpora/village.txt --window 2 --tokenizer words -o build/village.npz
	$(BIN)/cooc ppmi build/village.npz
	$(BIN)/cooc similar build/village.ppmi.npz tea dog baker --top 3 --explain --format table

test: .venv/dev.stamp
	$(BIN)/pytest -q -n auto --maxprocesses 4

# The same kernels with every index checked. It fails if some kernel is never called.
bounds: .venv/dev.stamp
	$(BIN)/pytest -q -n auto --maxprocesses 4 --check-bounds \
		--ignore tests/base --ignore tests/plotting --ignore tests/readers

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# For example: make bench ARGS="corpus.txt --only counting queries"
bench: .venv/bench.stamp
	$(BIN)/python -m benchmarks $(ARGS)

# Build a wheel, install it by itself, and run the main job away from the checkout.
wheel: .venv/dev.stamp
	rm -rf dist
	$(BIN)/python -m build --wheel
	away=$$(mktemp -d) && trap 'rm -rf "$$away"' EXIT && $(PYTHON) -m venv "$$away" && \
	"$$away/bin/pip" install -q dist/*.whl && cp sample_corpora/hello.txt "$$away" && cd "$$away" && \
	bin/cooc build hello.txt && bin/cooc ppmi matrix.npz && \
	bin/cooc similar matrix.ppmi.npz you | grep 'goodbye.0.407861'

docs: .venv/core.stamp
	$(BIN)/python docs/generate_commands.py > docs/commands.md

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/%.stamp: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e '.[$*]'
	touch $@
