# `make help` lists the targets.

DUIPAI = cargo run --quiet --release --
FUZZ_SECONDS ?= 60
TARGET_DIR = $(or $(CARGO_TARGET_DIR),target)
RELEASE_1 = 0fef625694aefb480363d5865a19b344ff933f09
PYTHON_SOURCE = src/program src/cli/commands/template/python

.PHONY: help test test-languages test-windows test-arm test-agreement lint lint-systems lint-runtime lint-runtime-windows semver bench bench-zoo bench-fuzzing soak mutants campaign replay corpus-check fuzz fuzz-planted fuzz-import

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)

test: ## every test; needs cc, c++, python3 with numpy, pypy3, javac, GNU parallel, script, checktestdata
	cargo test --workspace --no-fail-fast

test-languages: ## the tests of other languages; needs kotlinc, go, mcs, mono, fpc, node and ghc
	cargo test --lib --test cli -- --ignored --skip real_programs

test-windows: ## the Windows binary under Wine; installs what it needs on Debian or Ubuntu
	tests/systems/run windows

test-arm: ## the ARM Linux binary under qemu; installs what it needs on Debian or Ubuntu
	tests/systems/run arm

test-agreement: ## servers against fresh processes, on the Kattis packages in PACKAGES=folder
	DUIPAI_PACKAGES='$(PACKAGES)' cargo test --lib -- --ignored --nocapture real_programs

lint: lint-runtime ## rustfmt, clippy, rustdoc, ruff and mypy, after lint-runtime
	cargo fmt --all --check
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo fmt --manifest-path benches/fuzzing/Cargo.toml --check
	cargo clippy --workspace --all-targets -- -D warnings
	cargo clippy --no-default-features -- -D warnings
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir $(TARGET_DIR) -- -D warnings
	cargo clippy --manifest-path benches/fuzzing/Cargo.toml --target-dir $(TARGET_DIR) -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --workspace --no-deps --no-default-features --features derive,spec
	ruff check .
	ruff format --check .
	mypy --strict $(PYTHON_SOURCE)

lint-systems: ## clippy for Windows, macOS and ARM Linux; needs those targets, or micromamba
	tests/systems/run lint

# Every compile of the runtime that src/program/build/server.rs makes, with warnings as errors.
# A C++ program's runtime is compiled by its C++ compiler, as C.
RUNTIME = src/program/runtime
RUNTIME_FLAGS = -O2 -fPIC -Wall -Wextra -Werror -c -o /dev/null
RUNTIME_C_FLAGS = $(RUNTIME_FLAGS) -x c -std=gnu11 -fno-stack-protector -U_FORTIFY_SOURCE
HAS_SNAPSHOT = $(filter x86_64,$(shell uname -m))
RUNTIME_MODES = -USNAPSHOT $(if $(HAS_SNAPSHOT),-DSNAPSHOT '-DSNAPSHOT -DRUST')

lint-runtime: ## the runtime in C and Java, with warnings as errors; CC=clang CXX=clang++ for Clang
	for compiler in '$(CC)' '$(CXX)'; do for mode in $(RUNTIME_MODES); do \
	  $$compiler $(RUNTIME_C_FLAGS) $$mode $(RUNTIME)/runtime.c || exit; \
	done; done
	$(CXX) $(RUNTIME_FLAGS) -x c++ $(RUNTIME)/iostream.cpp
	$(CC) $(RUNTIME_C_FLAGS) $(RUNTIME)/trace.c
	$(if $(HAS_SNAPSHOT),$(CC) $(RUNTIME_C_FLAGS) $(RUNTIME)/interpreter.c)
	javac -Xlint:all -Werror -d target/lint-runtime $(RUNTIME)/*.java

lint-runtime-windows: ## the same for the reload server; needs MinGW
	for file in server program; do \
	  x86_64-w64-mingw32-gcc $(RUNTIME_C_FLAGS) $(RUNTIME)/reload_$$file.c || exit; \
	done

semver: ## the library's API against release 1; needs cargo-semver-checks and the git history
	cargo semver-checks --package duipai --baseline-rev $(RELEASE_1) --release-type minor

bench: ## the solvers, the harness, the shrinker and the executors; a few minutes
	cargo bench --bench solvers --bench harness --bench shrinking --bench executors

bench-zoo: ## how soon each bug of the zoo is found, and how small; ARGS='--seeds 2' for a taste
	cargo bench --bench zoo -- $(ARGS)

bench-fuzzing: ## how well libFuzzer is guided; over an hour, or SEEDS=1 for a taste
	for part in magic solvers deep; do benches/fuzzing/run $$part || exit; done

soak: ## a ten-minute campaign, watched for growth
	cargo bench --bench executors -- --soak

mutants: ## cargo-mutants on the solvers, with only campaigns and the corpus as tests
	cargo mutants --version >/dev/null 2>&1 || cargo install cargo-mutants --locked
	tests/mutants/run $(ARGS)

campaign: ## every built-in solver against its oracle; ARGS='ball --time 1m'
	$(DUIPAI) run $(ARGS)

replay: ## TOKEN=ball:v1:42:small:7
	$(DUIPAI) replay '$(TOKEN)' $(ARGS)

corpus-check: ## the regression corpus
	$(DUIPAI) check $(ARGS)

fuzz: ## libFuzzer on every target, or TARGET=ball, for FUZZ_SECONDS each
	fuzz/run targets $(FUZZ_SECONDS) $(TARGET)

fuzz-planted: ## see that libFuzzer catches and shrinks every planted bug
	fuzz/run planted

fuzz-import: ## PROBLEM=ball ARTIFACT=fuzz/artifacts/ball/crash-...: shrink it into the corpus
	$(DUIPAI) shrink '$(PROBLEM)' --artifact '$(ARTIFACT)'
