.PHONY: bench signature

$(BUILD)/bench/signature: $(BUILD)/obj/bench/signature.o $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) $^ $(LDLIBS) -o $@

$(BUILD)/bench/plain: $(addprefix $(BUILD)/obj/,bench/plain.o tests/support/plain_lines.o \
        tests/support/plain_klickety.o) $(LIBRARY)
	@mkdir -p $(@D) && $(LINK) $^ $(LDLIBS) -o $@

test: $(BUILD)/bench/signature

signature: $(BUILD)/bench/signature
	@$(RUNNER) $< --all

# SECTIONS="players fallback headline sizes threads per-game" picks some. `players` also times
# AGAINST=another/build/tilesim and PEER=PROGRAM; bench/speed.py --help explains them.
bench: $(BUILD)/tilesim $(BUILD)/bench/plain $(BUILD)/bench/signature
	@$(BUILD)/bench/signature
	@$(PYTHON) bench/speed.py $(BUILD) $(SECTIONS) $(if $(AGAINST),--against "$(AGAINST)") \
	    $(if $(PEER),--peer "$(PEER)")
