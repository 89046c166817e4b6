# make, library, test, bench, demo, lint, install, dist, clean. docs/contributing.md has the rest.

VERSION = 1.2.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2
OPENMP ?= -fopenmp
PYTHON ?= python3

MAKEFLAGS += --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS))$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

# Contracted floating point would let results differ between processors.
LANGUAGE = -std=c11 -D_GNU_SOURCE -I. $(OPENMP) -ffp-contract=off -DTILESIM_VERSION='"$(VERSION)"'
# An enum is how C names a number, so it may meet a float, which clang 20 would warn of.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wno-enum-float-conversion $(if $(WERROR),-Werror)
# The same objects serve the program and the shared library, which exports only what says so.
SHARED = -fPIC -fvisibility=hidden
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(SHARED) $(CPPFLAGS) $(CFLAGS) -MMD -MP
# These passes of gcc take a quarter of the compile time, and speed up only greedy, random and the
# solver: other hot code is inlined and unrolled by hand. A compiler that lacks one keeps all.
IDLE_PASSES = crossjumping cse-follow-jumps dse ipa-bit-cp ipa-icf ipa-vrp lra-remat \
    optimize-strlen rerun-cse-after-loop schedule-insns2 store-merging thread-jumps tree-bit-ccp \
    tree-copy-prop tree-dominator-opts tree-dse tree-loop-distribute-patterns tree-pta \
    tree-reassoc tree-sink tree-slsr tree-tail-merge tree-vrp
if_accepted = $(if $(filter -O2,$(CFLAGS)), \
    $(shell $(CC) -Werror $1 -E -x c /dev/null >/dev/null 2>&1 && echo $1))
FEWER_PASSES := $(call if_accepted,$(IDLE_PASSES:%=-fno-%) -fira-region=one)
# Partial redundancy elimination gains Klickety some 7%, but nothing in bfs and expert.
NO_PRE := $(call if_accepted,-fno-tree-pre -fno-code-hoisting -fno-gcse)
ALL_PASSES = strategies/lines/greedy/% strategies/lines/random.c %/solver/kernel_search.c \
    %/solver/kernel_patterns.c tests/% bench/%
passes = $(if $(filter $(ALL_PASSES),$1),,$(FEWER_PASSES)) \
    $(if $(filter strategies/lines/bfs.c strategies/lines/expert.c,$1),$(NO_PRE))
# For code whose speed nobody waits on.
QUICK_COMPILE = $(if $(filter -O2 -O3,$(CFLAGS)),-O1)
COLD = sim/cli/% sim/view/% sim/results/% sim/study/% sim/external/boards/%
HOT = sim/results/per_% sim/study/lifetime%
is_cold = $(filter-out $(HOT),$(filter $(COLD),$1))
LINK = $(CC) $(OPENMP) $(CFLAGS) $(LDFLAGS)
LDLIBS += -lm $(if $(filter Darwin,$(shell uname -s)),-liconv,-ldl)

.PHONY: all clean FORCE
all: $(BUILD)/tilesim

# A kernel is GAME/ISA/WIDTH. Lines comes first: it is the default game.
GAMES := lines $(filter-out lines,$(patsubst engine/%/game.mk,%,$(wildcard engine/*/game.mk)))
include $(GAMES:%=engine/%/game.mk)
ISA_FLAGS_avx2 = -mavx2 -mbmi -mbmi2 -mpopcnt
is_x86 = $(filter x86_64-%,$(shell $(CC) -dumpmachine))
lacks_avx2 = $(shell $(CC) -march=native -dM -E -x c /dev/null 2>/dev/null | \
    awk '/__x86_64__/ { x86 = 1 } /__AVX2__/ { avx2 = 1 } END { if (x86 && !avx2) print "yes" }')
ifndef ISAS
ISAS := $(if $(is_x86),$(if $(lacks_avx2),,avx2)) baseline
endif

# The first instruction set gets every width. The next serves a program that is copied to a
# processor without the first, and is built for a short compile: it gets the widths that hold the
# default grid and 16x16, and the widest, whose loops over words are not unrolled.
FALLBACK_WIDTHS_lines = 5
is_fallback = $(filter-out $(firstword $(ISAS)),$1)
widest = $(lastword $(WIDTHS_$1))
fallback_widths = $(filter $(USUAL_WIDTH_$1) $(FALLBACK_WIDTHS_$1) $(call widest,$1),$(WIDTHS_$1))
widths = $(if $(call is_fallback,$2),$(call fallback_widths,$1),$(WIDTHS_$1))
KERNELS := $(foreach g,$(GAMES),$(foreach i,$(ISAS),$(addprefix $g/$i/,$(call widths,$g,$i))))
kernel_part = $(word $2,$(subst /, ,$1))
kernel_flags = $(ISA_FLAGS_$(call kernel_part,$1,2)) $(KERNEL_CFLAGS) -DKERNEL=$(subst /,_,$1) \
    -DKERNEL_WIDTH=$(notdir $1) -DKERNEL_NAME='"$(call kernel_part,$1,2)-$(notdir $1)"' \
    $(if $(call is_fallback,$(call kernel_part,$1,2)),$(call fallback_flags,$1,$2))
fallback_flags = $(if $(filter $(notdir $1),$(call widest,$(call kernel_part,$1,1))), \
    -DKERNEL_FALLBACK $(QUICK_COMPILE),$(if $(filter $(FALLBACK_HOT),$2),,$(QUICK_COMPILE)))
FALLBACK_HOT = engine/lines/kernel.c strategies/lines/greedy/%

# Compiled once per kernel: a game's strategies, and any file named kernel*.c.
kernel_sources = $(wildcard engine/$1/kernel*.c strategies/$1/*.c strategies/$1/*/kernel*.c)
KERNEL_SOURCES := $(foreach g,$(GAMES),$(call kernel_sources,$g))
SOURCES := $(filter-out $(KERNEL_SOURCES),$(wildcard engine/*.c engine/*/*.c strategies/*.c \
    strategies/nn/*.c strategies/*/*/*.c sim/*/*.c sim/*/*/*.c))
ASSETS := $(sort $(wildcard strategies/*/*/*.weights scripts/gnuplot/* sim/view/web/*))

OBJECTS := $(filter-out %/sim/cli/main.o,$(SOURCES:%.c=$(BUILD)/obj/%.o)) $(BUILD)/registry.o \
    $(foreach k,$(KERNELS),$(patsubst %.c,$(BUILD)/kernels/$k/%.o, \
        $(call kernel_sources,$(call kernel_part,$k,1))))
LIBRARY = $(BUILD)/internal.a

# Reading the system's headers, above all that for AVX2, takes longer than compiling most of a
# kernel's files.
precompiled = $(if $(findstring /avx2/,$1),$(BUILD)/avx2.h)
$(BUILD)/avx2.h.gch: $(BUILD)/flags
	@printf '#include <%s.h>\n' immintrin math stdio stdlib string >$(basename $@)
	@$(COMPILE) $(ISA_FLAGS_avx2) -x c-header -c $(basename $@) -o $@

define kernel_rule
$(BUILD)/kernels/$1/%.o: %.c $(BUILD)/flags $(addsuffix .gch,$(call precompiled,$1))
	@mkdir -p $$(@D) && echo "CC $$< ($1)"
	@$$(COMPILE) $$(call kernel_flags,$1,$$<) $$(call passes,$$<) \
	    $(addprefix -include ,$(call precompiled,$1)) -c $$< -o $$@
endef
$(foreach k,$(KERNELS),$(eval $(call kernel_rule,$k)))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(call passes,$<) $(if $(call is_cold,$<),$(QUICK_COMPILE)) -c $< -o $@

# Each is rewritten only when it would change, so that only then is anything rebuilt.
update = mkdir -p $(@D) && $1 > $@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }
$(BUILD)/flags: FORCE
	@$(call update,{ echo $(COMPILE) $(FEWER_PASSES) $(KERNEL_CFLAGS) $(LDFLAGS) $(ISAS); \
	    $(CC) --version; })
$(BUILD)/objects: FORCE
	@$(call update,echo $(OBJECTS))
$(BUILD)/registry.c: FORCE
	@$(call update,sh scripts/registry.sh "$(KERNELS)" "$(ASSETS)")

$(BUILD)/registry.o: $(BUILD)/registry.c $(ASSETS) $(BUILD)/flags
	@$(COMPILE) -c $< -o $@

$(LIBRARY): $(OBJECTS) $(BUILD)/objects
	@rm -f $@ && $(AR) qcs $@ $(OBJECTS)

$(BUILD)/tilesim: $(BUILD)/obj/sim/cli/main.o $(LIBRARY)
	$(LINK) $^ $(LDLIBS) -o $@

clean:
	rm -rf $(BUILD)

include $(wildcard tests/*.mk bench/*.mk scripts/*.mk)
-include $(shell find $(BUILD)/obj $(BUILD)/kernels $(BUILD)/registry.d -name '*.d' 2>/dev/null)
.SECONDARY:
