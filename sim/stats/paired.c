#include "sim/stats/paired.h"

#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"

/* About how many of a sample's seeds may part ways on average, while none of this one's does. */
#define UNSEEN_PARTINGS 4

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
    int64_t term[PAIRED_TERMS] = {outcome_measure(a, paired->measure),
                                  outcome_measure(b, paired->measure), a->end != END_CAP,
                                  b->end != END_CAP};
    int64_t lead = term[VALUE_A] - term[VALUE_B];
    /* A game that is alive at the cap has outlasted one that ended on that turn. */
    if (lead == 0 && paired->measure == MEASURE_TURNS)
        lead = term[ENDED_B] - term[ENDED_A];
    paired->higher += lead > 0;
    paired->ties += lead == 0;

    Stratum *stratum = &paired->strata[index % paired->stratum_count];
    stratum->games++;
    for (int i = 0; i < PAIRED_TERMS; i++) {
        stratum->sum[i] += term[i];
        for (int j = 0; j <= i; j++)
            paired->product[i][j] += (Int128)term[i] * term[j];
    }
}

/* The whole part is exact, so a small spread survives a huge mean. */
static double scatter_of(const Paired *paired, int i, int j)
{
    Uint128 whole = (Uint128)paired->product[i][j];
    double rest = 0;
    for (const Stratum *one = paired->strata; one < paired->strata + paired->stratum_count; one++) {
        if (one->games == 0)
            continue;
        Int128 remainder = one->sum[i] % one->games * one->sum[j];
        whole -= (Uint128)(one->sum[i] / one->games) * (Uint128)one->sum[j] +
                 (Uint128)(remainder / one->games);
        rest += (double)(remainder % one->games) / (double)one->games;
    }
    return (double)(Int128)whole - rest;
}

Moments paired_moments(const Paired *paired)
{
    Moments moments = {.higher = (double)paired->higher, .ties = (double)paired->ties};
    for (const Stratum *one = paired->strata; one < paired->strata + paired->stratum_count; one++) {
        moments.games += (double)one->games;
        moments.degrees += (double)(one->games - (one->games > 0));
        for (int i = 0; i < PAIRED_TERMS; i++)
            moments.total[i] += (double)one->sum[i];
    }
    moments.both_capped = moments.games - moments.total[ENDED_A] - moments.total[ENDED_B] +
                          (double)paired->product[ENDED_B][ENDED_A];
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j <= i; j++)
            moments.scatter[i][j] = moments.scatter[j][i] = scatter_of(paired, i, j);
    return moments;
}

double paired_unseen_scatter(const Moments *moments, double apart)
{
    return apart * fmin(1, UNSEEN_PARTINGS / moments->degrees) * moments->ties / moments->games;
}
