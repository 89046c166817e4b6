/* What is kept of two players' games on the same seeds. Add the games in the order of their
 * indexes: the sums are floating-point, and only then are they the same on every run. */
#pragma once

#include "sim/stats/tally.h"

/* What one seed gives: each side's measure, and 1 for each side that the cap did not stop. */
enum { VALUE_A, VALUE_B, ENDED_A, ENDED_B, PAIRED_TERMS };

/* The games of one board. Sums count from its first game, which keeps them small and exact. */
typedef struct {
    double games, origin[PAIRED_TERMS], sum[PAIRED_TERMS];
} Stratum;

typedef struct {
    Measure measure;
    double games;        /* that neither side forfeited */
    double higher, ties; /* games in which a's measure was above b's, and the same */
    double total[PAIRED_TERMS];
    double product[PAIRED_TERMS][PAIRED_TERMS]; /* the lower triangle */
    Stratum *strata;
    size_t stratum_count;
} Paired;

/* With one stratum, the games stand for games at large. With more, game i belongs to stratum
 * i % strata, and only the spread within each counts. */
Paired paired_start(Measure measure, size_t strata);
void paired_free(Paired *paired);

void paired_add(Paired *paired, uint64_t index, const Outcome *a, const Outcome *b);

typedef struct {
    double of[PAIRED_TERMS][PAIRED_TERMS]; /* sums of products of distances from the mean */
    double degrees;
} Scatter;

Scatter paired_scatter(const Paired *paired);
