.PHONY: bench-lifetimes

# PARTS="coverage openings gain" picks some.
bench-lifetimes: $(BUILD)/tilesim
	@$(PYTHON) bench/lifetimes.py $< $(PARTS)
