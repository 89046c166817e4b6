#include "sim/stats/paired.h"

#include <stdlib.h>

#include "engine/memory.h"

Paired paired_start(Measure measure, size_t strata)
{
    return (Paired){measure, .strata = memory_new(strata, sizeof(Stratum)),
                    .stratum_count = strata};
}

void paired_free(Paired *paired)
{
    free(paired->strata);
    paired->strata = NULL;
}

void paired_add(Paired *paired, uint64_t index, const Outcome *a, const Outcome *b)
{
    if (a->end == END_FORFEIT || b->end == END_FORFEIT)
        return;
    double term[PAIRED_TERMS] = {(double)outcome_measure(a, paired->measure),
                                 (double)outcome_measure(b, paired->measure), a->end != END_CAP,
                                 b->end != END_CAP};
    double lead = term[VALUE_A] - term[VALUE_B];
    /* A game that is alive at the cap has outlasted one that ended on that turn. */
    if (lead == 0 && paired->measure == MEASURE_TURNS)
        lead = term[ENDED_B] - term[ENDED_A];
    paired->higher += lead > 0;
    paired->ties += lead == 0;
    paired->games++;

    Stratum *stratum = &paired->strata[index % paired->stratum_count];
    for (int i = 0; i < PAIRED_TERMS; i++) {
        paired->total[i] += term[i];
        if (stratum->games == 0)
            stratum->origin[i] = term[i];
        term[i] -= stratum->origin[i];
        stratum->sum[i] += term[i];
        for (int j = 0; j <= i; j++)
            paired->product[i][j] += term[i] * term[j];
    }
    stratum->games++;
}

Scatter paired_scatter(const Paired *paired)
{
    Scatter scatter = {.degrees = paired->games};
    const Stratum *end = paired->strata + paired->stratum_count;
    for (const Stratum *stratum = paired->strata; stratum < end; stratum++)
        scatter.degrees -= stratum->games > 0;
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j <= i; j++) {
            double sum = paired->product[i][j];
            for (const Stratum *stratum = paired->strata; stratum < end; stratum++)
                if (stratum->games > 0)
                    sum -= stratum->sum[i] * stratum->sum[j] / stratum->games;
            scatter.of[i][j] = scatter.of[j][i] = sum;
        }
    return scatter;
}
