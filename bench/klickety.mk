.PHONY: bench-strength bench-strength-klickety
bench-strength: bench-strength-klickety

# SOLVE_SECONDS=10 gives the time of the published comparison in docs/solve.md.
SOLVE_SECONDS ?= 1
bench-strength-klickety: $(BUILD)/tilesim
	@$(PYTHON) bench/klickety.py $(BUILD)/tilesim $(SOLVE_SECONDS)
