# A libFuzzer target for each parser. tests/fuzz/corpus/NAME/ holds its seeds and every input that
# once broke it; `make test` runs those with any compiler.

FUZZERS := $(filter-out driver,$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_SECONDS ?= 600
FUZZ_FLAGS = $(SANITIZE) -fsanitize=fuzzer-no-link

.PHONY: fuzz test-cluster

test: $(FUZZERS:%=$(BUILD)/corpus/%)
$(BUILD)/corpus/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/driver.o $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) -fsanitize=fuzzer $^ $(LDLIBS) -o $@

run-fuzzer/%: $(BUILD)/fuzzers/% FORCE
	@mkdir -p $<.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -close_fd_mask=3 -artifact_prefix=$<- \
	    $<.corpus tests/fuzz/corpus/$* 2>$<.log || { tail -n 40 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

# The parsers are the same for every kernel, so only the widest of each game is built.
fuzz:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(FUZZ_FLAGS)" ISAS=baseline \
	    $(foreach g,$(GAMES),WIDTHS_$g=$(lastword $(WIDTHS_$g))) $(FUZZERS:%=run-fuzzer/%)

test-cluster: $(BUILD)/tilesim
	@tests/cluster/with-slurm.sh env $(RUN_TESTS) tests/cluster/test_cluster.py
