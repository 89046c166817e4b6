# The longest side that a kernel holds.
WIDTHS_klickety = 16 32 64
