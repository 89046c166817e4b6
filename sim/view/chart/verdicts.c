#include "sim/view/chart/verdicts.h"

#include "sim/results/verdict.h"

/* Beside a bit for each rule. */
enum {
    VARYING_PRESET = 1 << MAX_RULES,
    VARYING_STRATEGY = 2 << MAX_RULES,
    VARYING_FORMULAS = 4 << MAX_RULES
};

uint32_t verdicts_varying(const Results *results)
{
    uint32_t varying = 0;
    const PairRow *first = results->pair;
    for (const PairRow *pair = first; pair < first + results->pair_count; pair++) {
        for (int rule = 0; rule < MAX_RULES; rule++)
            if (pair->rule[rule] != first->rule[rule])
                varying |= UINT32_C(1) << (rule == RULE_HEIGHT ? RULE_WIDTH : rule);
        varying |= pair->preset != first->preset ? VARYING_PRESET : 0;
        varying |= pair->formulas != first->formulas ? VARYING_FORMULAS : 0;
        varying |= *pair->by && pair->strategy_a != first->strategy_a ? VARYING_STRATEGY : 0;
    }
    uint32_t rules = VARYING_PRESET - 1;
    return results->count ? varying & (results->swept | ~rules) : varying;
}

void verdicts_add_pair(Text *text, const Results *results, const PairRow *pair, uint32_t varying)
{
    size_t start = text->size;
    if (varying & VARYING_PRESET && *pair->preset)
        text_printf(text, "%s, ", pair->preset);
    if (varying & VARYING_FORMULAS && *pair->formulas)
        text_printf(text, "%s, ", pair->formulas);
    if (varying >> RULE_WIDTH & 1 && *pair->rule[RULE_HEIGHT])
        text_printf(text, "%s×%s, ", pair->rule[RULE_WIDTH], pair->rule[RULE_HEIGHT]);
    for (int rule = RULE_SYMBOLS; rule < MAX_RULES; rule++)
        if (varying >> rule & 1 && *pair->rule[rule])
            text_printf(text, "%s %s, ", factors_rule_word(results->game, rule), pair->rule[rule]);
    if (varying & VARYING_STRATEGY)
        text_printf(text, "%s, ", pair->strategy_a);
    if (text->size > start)
        text->bytes[text->size - 2] = ':';
    verdict_add_side(text, pair, true);
    text_add(text, " vs ");
    verdict_add_side(text, pair, false);
}

static bool uses(const Results *results, const char *statistic)
{
    for (size_t i = 0; i < results->pair_count; i++)
        if (csv_same_name(results->pair[i].statistic, statistic))
            return true;
    return false;
}

void verdicts_add_notes(Text *text, const Results *results)
{
    if (uses(results, "capped"))
        text_printf(text, " Where games reached the cap, an interval has one end or none%s.",
                    results->game->measure[results->compared].lifetime
                        ? "; --lifetimes can tell more"
                        : "");
    if (uses(results, "lifetime"))
        text_add(text, " Where games reached the cap, their estimated lifetimes are compared.");
    /* Version 1.0 wrote these two. */
    if (uses(results, "death_rate") || uses(results, "few_deaths"))
        text_add(text, " Where games reached the cap, this file compares turns per death, which "
                       "can mislead: run the comparison again.");
    if (!results->game->measure[results->compared].better)
        text_printf(
            text,
            " %s not the aim of this game, so this does not say who plays better: for that, "
            "compare with --metric %s.",
            results->compared == MEASURE_LEFT    ? "Cells left are"
            : results->compared == MEASURE_MOVES ? "Moves are"
                                                 : "Turns are",
            plan_metrics[results->game->skill]);
}
