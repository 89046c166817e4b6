# tests/unit/ has cmocka programs, tests/cli/ drives the command line and tests/python/ the package;
# tests/support/ is what they share. tests/slow/ needs a browser or other programs.

TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(filter-out $(SKIP),$(wildcard tests/unit/test_*.c)))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/plain_*.c))
SANITIZE = -O2 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
RUN_TESTS = TILESIM=$(abspath $(BUILD)/tilesim) $(PYTHON) tests/support/run.py

.PHONY: test build-sanitize test-sanitize test-slow lint lint-quick format

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $^ -lcmocka $(LDLIBS) -o $@

test: $(BUILD)/tilesim $(TEST_PROGRAMS)
	@$(RUN_TESTS) $(TEST_PROGRAMS) $(wildcard tests/cli/test_*.py tests/python/test_*.py)

# These widths of Lines take every path through its source, and halve the time to compile. The
# simulations of coverage only repeat, many times over, calls that other tests make. Kernels pass
# sets by value, and run several times slower if the scope of each copy is watched. A program
# with nothing to relocate starts sooner.
SANITIZED_BUILD = --no-print-directory BUILD=$(BUILD)/sanitize CFLAGS="$(SANITIZE)" \
    KERNEL_CFLAGS=-fno-sanitize-address-use-after-scope LDFLAGS=-no-pie \
    WIDTHS_lines="1 2 17" \
    SKIP="tests/unit/test_coverage.c tests/unit/test_contrast.c"
build-sanitize:
	@$(MAKE) $(SANITIZED_BUILD) all
test-sanitize:
	@$(MAKE) $(SANITIZED_BUILD) test

test-slow: $(BUILD)/tilesim
	@$(RUN_TESTS) $(wildcard tests/slow/test_*.py)

tree = $(shell find engine strategies sim bench scripts tests docs .ci -name '$1')
C_FILES = $(call tree,*.[ch])
# The states that the analyser may explore in one function. Nearly all of lint's time goes there.
TIDY_STATES ?= 225000
TIDY = clang-tidy --quiet $< -- $(LANGUAGE) -Istrategies -Isim/api -fno-caret-diagnostics \
    -Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STATES)

# Debian's eslint keeps its modules where only Debian's own build of Node looks.
ESLINT = NODE_PATH=/usr/share/nodejs eslint --format unix
UNLINTED_SCRIPTS = $(addprefix sim/view/web/,replay-board.js replay-controls.js replay-game.js report.js)

# A kernel's sources are checked as its first and its last kernel, which between them take every
# side of the conditionals.
tidy_kernels = $(filter $(word 2,$(subst /, ,$1))/%,$(KERNELS))
tidy/%: % FORCE
	@echo "TIDY $<"
	@$(if $(filter $<,$(KERNEL_SOURCES)), \
	    $(TIDY) $(call kernel_flags,$(firstword $(call tidy_kernels,$<))) && \
	    $(TIDY) $(call kernel_flags,$(lastword $(call tidy_kernels,$<))),$(TIDY))

lint: lint-quick $(addprefix tidy/,$(filter %.c,$(C_FILES)))

lint-quick:
	sh scripts/layers.sh
	@clang-format --dry-run -Werror $(C_FILES)
	shellcheck $(call tree,*.sh) $(call tree,*.bash) $(wildcard .ci/run)
	$(ESLINT) $(filter-out $(UNLINTED_SCRIPTS),$(call tree,*.js))
	flake8 $(call tree,*.py)
	$(PYTHON) -m mypy --strict $(filter-out tests/%,$(call tree,*.py))

format:
	@clang-format -i $(C_FILES)
