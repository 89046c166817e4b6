.PHONY: bench-balance

# PARTS="each campaign" picks some; "others" tries more presets, players, sizes and bands.
bench-balance: $(BUILD)/tilesim
	@$(PYTHON) bench/balance.py $< $(PARTS)
