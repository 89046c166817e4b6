# The look of every chart. All lengths are in points.

font = "sans-serif"
scale = format eq "png" ? 3 : 1    # pixels per point
if (exists("pixel_width")) { scale = real(pixel_width) / width } else { pixel_width = scale * width }
ink = 0x222222
soft_ink = 0x555555
grid_ink = 0xe4e4e4

# 1 to 7 are from Okabe and Ito's palette for colour-blind readers, 9 to 20 from viridis.
array colours[21] = [ \
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x8c6d31, \
    0x440154, 0x482173, 0x433e85, 0x38598c, 0x2d708e, 0x25858e, 0x1e9b8a, 0x2bb07f, \
    0x51c56a, 0x85d54a, 0xc2df23, 0xfde725, 0x777777]

# Shapes and dashes tell the series apart without colour. The triangle means "at least".
array markers[6] = [7, 5, 13, 11, 6, 4]
# Among lifetimes every shape is filled, since its hollow twin means a rare-event estimate.
if (!exists("lifetimes")) { lifetimes = 0 }
if (lifetimes) { markers[5] = 15; markers[6] = 7 }
never_fill = 0xe9e4f2
band_fill = 0xd3ecd3
miss_fill = 0xfadfd7
faint = 0xd0000000    # added to a colour, as its transparency
set dashtype 11 (6, 2)
set dashtype 12 (6, 2, 1.5, 2)
set dashtype 13 (1.5, 2)
array dashes[4] = [1, 11, 12, 13]

# The terminals differ in what they take a size of 1 to mean.
marker_scale = scale * (format eq "png" ? 0.5 : format eq "svg" ? 0.55 : 0.6)
face(size) = sprintf("%s,%g", font, size)
bold(size) = format eq "svg" ? sprintf("%s Bold,%g", font, size) \
    : sprintf("%s:Bold,%g", font, size)
text_width(text, size) = (strlen(text) > 12 ? 0.54 : 0.6) * size * strlen(text)

# The kinds of figure, as the data number them.
AT_MOST = -1; PLAYED = 0; AT_LEAST = 1; SPLITTING = 2; NEVER = 3
BAND = 4; MISS = 5    # in the key only
only(wanted, v) = wanted ? v : NaN

# Where a value stands on an axis of lifetimes, which is compressed above its knee.
if (!exists("knee")) { knee = 1e300; compression = 1 }
if (!exists("never_at")) { never_at = 1e300; never_share = 0 }
place(v) = v > 1e300 ? never_at : v > knee ? knee * (v / knee)**compression : v
