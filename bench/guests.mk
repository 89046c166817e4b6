.PHONY: bench-guests
bench-guests: $(BUILD)/tilesim
	@CC="$(CC)" PYTHON="$(PYTHON)" sh bench/guests.sh $(BUILD)
