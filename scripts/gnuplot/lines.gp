# Lines and points in panels. Block b of the data belongs to the series block_key[b], and panel p
# has the blocks from panel_first[p] on.

JOINED = 0; POINTS = 1; CURVE = 2; GUIDE = 3; CAP = 4

do for [k = 1:keys] {
    kind = key_style[k]
    dash = kind == GUIDE ? 11 : kind == CAP ? 13 \
        : kind == CURVE ? dashes[(k - 1 + k / 9) % 4 + 1] : 1
    set style line k linecolor rgb colours[key_colour[k]] linewidth (kind >= GUIDE ? 0.8 : 1.2) \
        dashtype dash pointtype markers[(k - 1) % 6 + 1] \
        pointsize marker_scale * (kind == POINTS ? 1.2 : 0.85) * ((k - 1) % 6 == 1 ? 0.85 : 1)
    if (kind != POINTS) {
        set arrow from screen X(key_x[k]), Y(key_y[k]) to screen X(key_x[k] + 20), Y(key_y[k]) \
            nohead linestyle k
    }
    if (kind <= POINTS) { set label "" at screen X(key_x[k] + 10), Y(key_y[k]) point linestyle k }
}

# Step s starts at step_at[s]. The first of a strip reaches back to the edge.
steps = 0
if (exists("step_at")) { steps = |step_at| }
step_from(s) = step_first[s] ? x_low : step_at[s]
step_to(s) = s == steps ? x_high : step_first[s + 1] ? x_high : step_at[s + 1]
strip_y(strip) = y0 - 10 * strip + 3
step_y(s) = strip_y(step_strip[s])

style_of(b) = key_style[block_key[b]]
colour_of(b) = colours[key_colour[block_key[b]]]
marker_of(b) = markers[(block_key[b] - 1) % 6 + 1]
within(y) = place(y) < y_low ? y_low : place(y) > y_high ? y_high : place(y)
is_filled(kind) = kind == PLAYED || kind == NEVER

# A lower bound has no bar, since it has no upper end; dots show how much lower chance may
# put it. Among lifetimes it may lie far below the truth, so the curve avoids it and a faint bar
# rises from it; the line to "never" is dotted.
has_bar(low, high, kind) = kind != AT_LEAST && within(high) > within(low)
is_solid(kind) = !lifetimes || kind == PLAYED || kind == SPLITTING

# A name stands beside its point, on the side with more room, and clear of the earlier names.
if (!exists("named_points")) { named_points = 0 }
if (named_points) {
    array name_x[keys]
    array name_y[keys]
    scaled(v, low, high, is_log) = is_log ? log(1. * v / low) / log(1. * high / low) \
        : real(v - low) / (high - low)
    do for [k = 1:keys] {
        across = panel_width * scaled(point_x[k], x_low, x_high, x_log)
        up = panel_height * scaled(place(point_y[k]), y_low, y_high, y_log)
        length = text_width(key_text[k], 8)
        leftward = across + length + 7 > panel_width
        name_x[k] = leftward ? across - 7 - length : across + 7
        name_y[k] = up
        do for [j = 1:k - 1] {
            if (abs(name_y[k] - name_y[j]) < 9 \
                    && name_x[k] < name_x[j] + text_width(key_text[j], 8) + 14 \
                    && name_x[j] < name_x[k] + length + 14) {
                name_y[k] = name_y[j] + (up < name_y[j] ? -9 : 9)
            }
        }
        there = Y(panel_y(1) + panel_height - name_y[k])
        if (leftward) {
            set label key_text[k] at screen X(left + across - 7), there right textcolor rgb ink
        } else {
            set label key_text[k] at screen X(left + across + 7), there textcolor rgb ink
        }
    }
}

set grid ytics back linetype 1 linecolor rgb grid_ink linewidth 0.5
shade = keys > 3 ? 0.6 / keys : 0.2
set multiplot
do for [p = 1:panels] {
    eval place_panel
    eval label_panel
    do for [i = 1:first_column * strips] {
        set label strip_name[i] at screen X(x0 - 4), Y(strip_y(i)) right font face(7) \
            textcolor rgb soft_ink
    }
    do for [s = 1:steps] {
        dark = step_first[s] ? 1 : 1 - dark
        if (step_panel[s] == p) {
            set object rectangle from first step_from(s), screen Y(step_y(s) - 4.5) \
                to first step_to(s), screen Y(step_y(s) + 4.5) noclip \
                fillcolor rgb (dark ? 0xe2e2e2 : 0xf3f3f3) fillstyle solid noborder
            words = step_value[s]
            room = real(panel_width) * (step_to(s) - step_from(s)) / (x_high - x_low)
            if (room > text_width(words, 6.5)) {
                set label words at first (step_from(s) + step_to(s)) / 2., screen Y(step_y(s)) \
                    center font face(7) textcolor rgb ink
            }
            if (step_marked[s]) {
                set arrow from first step_at[s], graph 0 to first step_at[s], graph 1 nohead back \
                    linecolor rgb 0xc4c4c4 linewidth 0.5
            }
        }
    }
    if (exists("miss_at")) {
        do for [i = 1:|miss_at|] {
            if (miss_panel[i] == p) {
                set object rectangle from first miss_at[i] - 0.4, graph 0 \
                    to first miss_at[i] + 0.4, graph 1 behind \
                    fillcolor rgb miss_fill fillstyle solid noborder
            }
        }
    }
    if (exists("band_low")) {
        set object rectangle from graph 0, first within(band_low) \
            to graph 1, first within(band_high) behind \
            fillcolor rgb band_fill fillstyle solid noborder
    }
    if (never_share > 0) {
        set object rectangle from graph 0, 1 - never_share to graph 1, 1 back \
            fillcolor rgb never_fill fillstyle solid noborder
    }
    if (compression < 1) {
        set arrow from graph 0, first knee to graph 1, first knee nohead back \
            linecolor rgb 0xa0a0a0 linewidth 0.6
    }
    from = panel_first[p]
    to = panel_first[p + 1] - 1
    # Passes for kinds of point that the chart lacks stop after one block; none would be an error.
    bounds_to = exists("at_least") ? to : from
    lifetimes_to = lifetimes ? to : from
    plot for [b = from:to] data index b - 1 \
            using 1:(only(style_of(b) == CURVE, within($3))):(within($4)) with filledcurves \
            fillcolor rgb colour_of(b) fillstyle transparent solid shade noborder, \
        for [b = from:lifetimes_to] data index b - 1 \
            using 1:(only(lifetimes && style_of(b) == JOINED && $5 != AT_LEAST, within($2))) \
            with lines linecolor rgb colour_of(b) linewidth 0.7 dashtype 13, \
        for [b = from:lifetimes_to] data index b - 1 \
            using 1:(only(lifetimes && $5 == AT_LEAST, within($2))):(0):(y_high - within($2)) \
            with vectors nohead linecolor rgb colour_of(b) + faint linewidth 2.2, \
        for [b = from:to] data index b - 1 \
            using 1:(only(style_of(b) != POINTS && (is_solid($5) || style_of(b) == CURVE), \
                place($2))) \
            with lines linestyle block_key[b], \
        for [b = from:to] data index b - 1 \
            using 1:(only(style_of(b) <= POINTS && has_bar($3, $4, $5), within($3))) \
                :(0):(within($4) - within($3)) \
            with vectors heads size screen X(1.8), 90 fixed \
            linecolor rgb colour_of(b) linewidth 0.8, \
        for [b = from:bounds_to] data index b - 1 \
            using 1:(only(style_of(b) <= POINTS && $5 == AT_LEAST, within($2))) \
                :(0):(within($3) - within($2)) \
            with vectors nohead linecolor rgb colour_of(b) linewidth 0.8 dashtype 13, \
        for [b = from:to] data index b - 1 \
            using 1:(only(style_of(b) <= POINTS && is_filled($5), within($2))) \
            with points linestyle block_key[b], \
        for [hollow = 0:1] for [b = from:lifetimes_to] data index b - 1 \
            using 1:(only($5 == SPLITTING, within($2))) \
            with points pointtype marker_of(b) - hollow pointsize 1.1 * marker_scale \
            linecolor rgb (hollow ? colour_of(b) : 0xffffff), \
        for [hollow = 0:1] for [b = from:bounds_to] data index b - 1 \
            using 1:(only($5 == AT_LEAST, within($2))) \
            with points pointtype 9 - hollow pointsize 1.3 * marker_scale \
            linecolor rgb (hollow ? colour_of(b) : 0xffffff)
    unset label
    unset arrow
    unset object
}
unset multiplot
