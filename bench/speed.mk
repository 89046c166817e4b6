.PHONY: bench signature

$(BUILD)/bench/signature: $(BUILD)/obj/bench/signature.o $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/bench/plain: $(addprefix $(BUILD)/obj/,bench/plain.o tests/support/plain_lines.o \
        tests/support/plain_klickety.o) $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) $^ $(LDLIBS) -o $@

test: $(BUILD)/bench/signature

signature: $(BUILD)/bench/signature
	@$(RUNNER) $< --all

# SECTIONS="headline sizes threads per-game" picks some.
bench: $(BUILD)/tilesim $(BUILD)/bench/plain $(BUILD)/bench/signature
	@$(BUILD)/bench/signature
	@$(PYTHON) bench/speed.py $(BUILD) $(SECTIONS)
