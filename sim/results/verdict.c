#include "sim/results/verdict.h"

void verdict_add_side(Text *text, const PairRow *pair, bool first)
{
    if (*pair->by)
        text_printf(text, "%s %s", pair->by, first ? pair->value_a : pair->value_b);
    else
        text_add(text, first ? pair->strategy_a : pair->strategy_b);
}

bool verdict_has_winner(const PairRow *pair)
{
    return csv_same_name(pair->verdict, "a") || csv_same_name(pair->verdict, "b");
}

static const char *why_undecided(const PairRow *pair)
{
    if (pair->forfeits_a + pair->forfeits_b > 0)
        return ": forfeits";
    if (csv_same_name(pair->statistic, "capped"))
        return pair->censored_a + pair->censored_b > 0 ? ": capped games" : ": rare long games";
    if (!csv_same_name(pair->statistic, "lifetime"))
        return pair->ties == 1 ? ": every game tied" : "";
    if (isinf(pair->estimate_a) && isinf(pair->estimate_b))
        return ": neither ever ends";
    return isnan(pair->estimate_a) || isnan(pair->estimate_b) ? ": raise --lifetime-budget" : "";
}

void verdict_add(Text *text, const Game *game, Measure metric, const PairRow *pair)
{
    static const char *const wins[MEASURES] = {[MEASURE_TURNS] = "lasts longer",
                                               [MEASURE_SCORE] = "scores more",
                                               [MEASURE_LEFT] = "leaves fewer",
                                               [MEASURE_MOVES] = "makes more moves",
                                               [MEASURE_STAGES] = "reaches more stages"};
    if (verdict_has_winner(pair)) {
        verdict_add_side(text, pair, csv_same_name(pair->verdict, "a"));
        text_printf(text, " %s%s", wins[metric],
                    game->measure[metric].better ? "" : ", which is not the aim");
        return;
    }
    text_add(text, pair->verdict);
    if (csv_same_name(pair->verdict, "undecided"))
        text_add(text, why_undecided(pair));
    else if (pair->margin_share > 0)
        text_printf(text, " within %g%%", 100 * pair->margin_share);
    else if (pair->margin > 0)
        text_printf(text, " within %g", pair->margin);
}
