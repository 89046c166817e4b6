.PHONY: bench-strength bench-strength-lines
bench-strength: bench-strength-lines

# PARTS="standard lines98 klines general suite" picks some.
bench-strength-lines: $(BUILD)/tilesim
	@rm -f $(BUILD)/strength/*.resume
	@$(PYTHON) bench/strength.py $(BUILD) $(PARTS)

# The solver is timed, so it must not share the cores with the sweeps.
ifneq ($(filter bench-strength,$(MAKECMDGOALS)),)
bench-strength-klickety: | bench-strength-lines
endif
