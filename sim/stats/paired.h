/* What is kept of two players' games on the same seeds: integers only, so that parts of a run can
 * be added up in any order. */
#pragma once

#include "sim/stats/estimate.h"

/* What one seed gives: each side's measure, and 1 for each side that the cap did not stop. */
enum { VALUE_A, VALUE_B, ENDED_A, ENDED_B, PAIRED_TERMS };

typedef struct {
    Int128 games, sum[PAIRED_TERMS];
} Stratum;

typedef struct {
    Measure measure;
    Int128 higher, ties; /* games in which a's measure was above b's, and the same */
    Int128 product[PAIRED_TERMS][PAIRED_TERMS]; /* the lower triangle */
    Stratum *strata;                            /* the games of each board */
    size_t stratum_count;
} Paired;

/* With one stratum, the games stand for games at large. With more, game i belongs to stratum
 * i % strata, and only the spread within each counts. */
Paired paired_start(Measure measure, size_t strata);
void paired_free(Paired *paired);

void paired_add(Paired *paired, uint64_t index, const Outcome *a, const Outcome *b);

typedef struct {
    double games, higher, ties, both_capped;
    double total[PAIRED_TERMS];
    double scatter[PAIRED_TERMS][PAIRED_TERMS]; /* sums of products of distances from the mean */
    double degrees;
    Unseen unseen[2]; /* of VALUE_A and VALUE_B; paired_moments leaves them {0} */
} Moments;

Moments paired_moments(const Paired *paired);

/* The least scatter of whole numbers that are not all the same. It stands in when they are, so
 * that two or three equal games prove nothing. */
#define LEAST_SCATTER 0.5

/* Two players that mostly play the very same game differ through rare seeds, which a sample may
 * lack. So the scatter of the differences is taken to be at least what a few such seeds would add.
 * `apart` is that scatter if the two sides had nothing in common. */
double paired_unseen_scatter(const Moments *moments, double apart);
