# A row for each estimate, with its interval. Row 1 is at the top.

p = 1
eval place_panel
set yrange [|row_name| + 0.7:0.3]
unset ytics
set border 1
set grid xtics back linetype 1 linecolor rgb grid_ink linewidth 0.5
drop = names_above ? 0.26 : 0
do for [r = 1:|row_name|] {
    if (names_above) {
        set label row_name[r] at screen X(x0), first r - 0.22 front textcolor rgb ink
    } else {
        set label row_name[r] at screen X(x0 - 8), first r right textcolor rgb ink
    }
    set label row_remark[r] at screen X(remark_under[r] ? x0 : x0 + panel_width + 8), \
        first r + (remark_under[r] ? 0.02 : drop) front textcolor rgb soft_ink
    set arrow from graph 0, first r + drop to graph 1, first r + drop nohead back \
        linecolor rgb grid_ink linewidth 0.5
}
if (reference == reference) {
    set arrow from first reference, graph 0 to first reference, graph 1 nohead back \
        linecolor rgb soft_ink linewidth 0.8 dashtype 11
}

within(x) = place(x) < x_low ? x_low : place(x) > x_high ? x_high : place(x)
if (exists("band_low")) {
    set object rectangle from first within(band_low), graph 0 \
        to first within(band_high), graph 1 behind fillcolor rgb band_fill fillstyle solid noborder
}
if (never_share > 0) {
    set object rectangle from graph 1 - never_share, 0 to graph 1, 1 back \
        fillcolor rgb never_fill fillstyle solid noborder
}

# A lower bound has no bar, since it has no upper end; dots show how much lower chance may put it.
# The marker of a bound or an estimate is hollow.
has_bar(low, high, kind) = kind != AT_LEAST && within(high) > within(low)
colour(number) = colours[int(number)]
shape(kind) = kind == AT_MOST ? 11 : kind == AT_LEAST ? 9 : 7
plot data using (only(has_bar($3, $4, $5), within($3))):($1 + drop) \
            :(within($4) - within($3)):(0):(colour($6)) \
        with vectors heads size screen X(2.5), 90 fixed linecolor rgb variable linewidth 1.2, \
    data using (only($5 == AT_LEAST, within($2))):($1 + drop):(within($3) - within($2)):(0) \
            :(colour($6)) \
        with vectors nohead linecolor rgb variable linewidth 0.8 dashtype 13, \
    data using (only($5 == PLAYED || $5 == NEVER, within($2))):($1 + drop):(colour($6)) \
        with points pointtype 7 pointsize marker_scale linecolor rgb variable, \
    for [hollow = 0:1] for [kind = AT_MOST:SPLITTING] data \
        using (only(kind != PLAYED && $5 == kind, within($2))):($1 + drop) \
            :(hollow ? colour($6) : 0xffffff) \
        with points pointtype shape(kind) - hollow pointsize 1.3 * marker_scale \
        linecolor rgb variable
