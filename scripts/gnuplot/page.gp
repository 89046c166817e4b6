# Lays out the page, from the top: heading, about, key, a grid of panels, notes.
# It leaves two pieces of script, place_panel and label_panel, for panel number p.

edge = 8
gap = 12
if (!exists("strips")) { strips = 0 }
if (!exists("x_slant")) { x_slant = 0 }
keys = 0
if (exists("key_text")) { keys = |key_text| }

# After the series, the key explains the shades, and the kinds of point that the chart has.
if (exists("miss_at")) { miss_text = "off target" }
array kind_name[6] = ["band_text", "miss_text", "by_games", "by_splitting", "at_least", "by_proof"]
array kind_number[6] = [BAND, MISS, PLAYED, SPLITTING, AT_LEAST, NEVER]
array entry_text[keys + 6]
array entry_kind[keys + 6]
do for [k = 1:keys] { entry_text[k] = key_text[k] }
entries = keys
do for [i = 1:6] {
    if (exists(kind_name[i])) {
        entries = entries + 1
        entry_text[entries] = value(kind_name[i])
        entry_kind[entries] = kind_number[i]
    }
}

key_top = edge + 14 * |heading| + (about[1] eq "" ? 0 : 10.5 * |about|) + 4
array key_x[entries + 1]
array key_y[entries + 1]
across = edge
down = key_top + 7
do for [k = 1:entries] {
    needed = 26 + text_width(entry_text[k], 8)
    if ((across > edge && across + needed > width - edge) || (lifetimes && k == keys + 1)) {
        across = edge
        down = down + 12
    }
    key_x[k] = across
    key_y[k] = down
    across = across + needed + 10
}

title_lines = 0
if (exists("panel_title")) {
    do for [p = 1:panels] {
        lines = (panel_title[p] ne "") + (panel_above[p] ne "")
        if (lines > title_lines) { title_lines = lines }
    }
}
above = 4 + 11 * title_lines + 10 * strips + (title_lines > 0 ? 3 : 0)
below = 32 + x_slant
grid_top = entries ? down + 8 : key_top
grid_rows = (panels + columns - 1) / columns
foot = (notes[1] eq "" ? 0 : 10.5 * |notes|) + edge - 2
height = ceil(grid_top + grid_rows * (above + panel_height + below) + foot)
if (exists("pixel_height")) {
    height = pixel_height / scale
    panel_height = (height - grid_top - foot) / grid_rows - above - below
    if (panel_height < 20) { panel_height = 20 }
} else {
    pixel_height = ceil(height * scale)
}
notes_top = grid_top + grid_rows * (above + panel_height + below)

if (format eq "png") {
    set terminal pngcairo noenhanced size pixel_width, pixel_height font face(8) \
        fontscale scale * 0.75 linewidth scale dashlength 3 background "white"
}
if (format eq "pdf") {
    set terminal pdfcairo noenhanced size pixel_width / 72., pixel_height / 72. font face(8) \
        fontscale scale * 0.75 linewidth 2 * scale dashlength 2 background "white"
}
if (format eq "svg") {
    set terminal svg noenhanced size pixel_width, pixel_height font face(8) \
        fontscale scale linewidth scale dashlength 1.5 * scale background "white"
}
if (exists("picture")) { set output picture }

X(points) = real(points) / width
Y(points) = 1 - real(points) / height
panel_x(p) = left + (p - 1) % columns * (panel_width + gap)
panel_y(p) = grid_top + (p - 1) / columns * (above + panel_height + below) + above

do for [i = 1:|heading|] {
    set label heading[i] at screen X(edge), Y(edge + 14 * i - 8) font bold(11) textcolor rgb ink
}
do for [i = 1:|about|] {
    set label about[i] at screen X(edge), Y(edge + 14 * |heading| + 10.5 * i - 4) \
        textcolor rgb soft_ink
}
do for [i = 1:|notes|] {
    set label notes[i] at screen X(edge), Y(notes_top + 10.5 * i - 6) textcolor rgb soft_ink
}
do for [k = 1:entries] {
    set label entry_text[k] at screen X(key_x[k] + 25), Y(key_y[k]) textcolor rgb ink
}
do for [k = keys + 1:entries] {
    kind = entry_kind[k]
    if (kind >= NEVER) {
        set object rectangle from screen X(key_x[k]), Y(key_y[k] - 5) \
            to screen X(key_x[k] + 20), Y(key_y[k] + 5) fillstyle solid noborder \
            fillcolor rgb (kind == BAND ? band_fill : kind == MISS ? miss_fill : never_fill)
    }
    if (kind <= NEVER) {
        set label "" at screen X(key_x[k] + 10), Y(key_y[k]) front point linecolor rgb ink \
            pointtype (kind == AT_LEAST ? 8 : kind == SPLITTING ? 6 : 7) \
            pointsize marker_scale * (kind == AT_LEAST ? 1.3 : kind == SPLITTING ? 1.1 : 0.85)
    }
}

set key noautotitle
unset key
set border 3 back linecolor rgb soft_ink linewidth 0.6
set tics out nomirror scale 0.4, 0 textcolor rgb ink
set xrange [x_low:x_high]
if (x_log) { set logscale x }
set xtics ()
set for [i = 1:|x_at|] xtics add (x_text[i] x_at[i])
set xtics offset 0, 0.3
if (x_slant > 0) { set xtics rotate by 40 right offset 0.3, 0.1 }
if (exists("y_at")) {
    set yrange [y_low:y_high]
    if (y_log) { set logscale y }
    set ytics ()
    set for [i = 1:|y_at|] ytics add (y_text[i] y_at[i])
    set ytics offset 0.4, 0
}

# Only the first column shows the numbers of the y axis, which all panels share.
place_panel = 'x0 = panel_x(p); y0 = panel_y(p); first_column = (p - 1) % columns == 0; \
    set lmargin at screen X(x0); set rmargin at screen X(x0 + panel_width); \
    set tmargin at screen Y(y0); set bmargin at screen Y(y0 + panel_height); \
    set label x_label at screen X(x0 + panel_width / 2.), Y(y0 + panel_height + below - 10) \
        center textcolor rgb ink'
label_panel = 'set for [i = 1:|y_at|] ytics add ((first_column ? y_text[i] : "") y_at[i]); \
    set label (first_column ? y_label : "") at screen X(edge + 4), Y(y0 + panel_height / 2.) \
        center rotate by 90 textcolor rgb ink; \
    set label panel_above[p] at screen X(x0), Y(y0 - 10 * strips - 19) font bold(8) \
        textcolor rgb ink; \
    set label panel_title[p] at screen X(x0), Y(y0 - 10 * strips - 8) font bold(8) \
        textcolor rgb ink'
