#include "sim/stats/contrast.h"

#include <math.h>
#include <stdlib.h>

#include "sim/stats/distribution.h"

#define UNKNOWN ((Estimate){NAN, NAN, NAN})

/* The least scatter of whole numbers that are not all the same. It stands in when they are, so
 * that two or three equal games prove nothing. */
#define LEAST_SCATTER 0.5

/* About how many of a sample's seeds may part ways on average, while none of this one's does. */
#define UNSEEN_PARTINGS 4

/* Two players that mostly play the very same game differ through rare seeds, which a sample may
 * lack. So the scatter of the differences is taken to be at least what a few such seeds would add.
 * `apart` is that scatter if the two sides had nothing in common. */
static double unseen_scatter(const Paired *paired, const Scatter *scatter, double apart)
{
    return apart * fmin(1, UNSEEN_PARTINGS / scatter->degrees) * paired->ties / paired->games;
}

static double tail_of(const Judge *judge)
{
    return 0.025 / judge->tests;
}

static double corrected(double tail, const Judge *judge)
{
    return fmin(1, 2 * tail * judge->tests);
}

/* The ratios r for which the paired t test cannot tell a from r * b. The last three are the
 * variances and the covariance of the two means, times the square of the critical value. */
static Estimate fieller(double a, double b, double aa, double bb, double ab)
{
    if (a < 0 || b <= 0)
        return UNKNOWN;
    double lead = b * b - bb, middle = a * b - ab;
    if (lead <= 0)
        return (Estimate){a / b, NAN, NAN};
    double root = sqrt(fmax(0, b * b * aa + a * a * bb - 2 * a * b * ab + ab * ab - aa * bb));
    return (Estimate){a / b, (middle - root) / lead, (middle + root) / lead};
}

static void contrast_means(Contrast *contrast, const Paired *paired, const Scatter *scatter,
                           const Judge *judge)
{
    double a = contrast->a = paired->total[VALUE_A] / paired->games;
    double b = contrast->b = paired->total[VALUE_B] / paired->games;
    contrast->difference.value = a - b;
    contrast->ratio.value = a >= 0 && b > 0 ? a / b : NAN;
    if (scatter->degrees < 1)
        return;
    double aa = scatter->of[VALUE_A][VALUE_A], bb = scatter->of[VALUE_B][VALUE_B];
    double ab = scatter->of[VALUE_A][VALUE_B];
    double least = fmax(LEAST_SCATTER, unseen_scatter(paired, scatter, aa + bb));
    double missing = fmax(0, least - (aa + bb - 2 * ab));
    aa += missing / 2;
    bb += missing / 2;
    double scale = 1 / (scatter->degrees * paired->games);
    double error = sqrt(fmax(least, aa + bb - 2 * ab) * scale);
    double critical = student_critical(tail_of(judge), scatter->degrees);
    scale *= critical * critical;
    contrast->difference = (Estimate){a - b, a - b - critical * error, a - b + critical * error};
    contrast->ratio = fieller(a, b, aa * scale, bb * scale, ab * scale);
    contrast->p_value = corrected(student_tail(fabs(a - b) / error, scatter->degrees), judge);
}

/* The delta method: a game moves the logarithm of the ratio by a weighted sum of its terms. */
static void ratio_of_many_deaths(Contrast *contrast, const Paired *paired, const Scatter *scatter,
                                 const Judge *judge)
{
    const double *total = paired->total;
    const double weight[PAIRED_TERMS] = {1 / total[VALUE_A], -1 / total[VALUE_B],
                                         -1 / total[ENDED_A], 1 / total[ENDED_B]};
    const bool of_b[PAIRED_TERMS] = {[VALUE_B] = true, [ENDED_B] = true};
    double squares = 0, apart = 0;
    for (int i = 0; i < PAIRED_TERMS; i++)
        for (int j = 0; j < PAIRED_TERMS; j++) {
            double term = weight[i] * weight[j] * scatter->of[i][j];
            squares += term;
            apart += of_b[i] == of_b[j] ? term : 0;
        }
    squares = fmax(squares, unseen_scatter(paired, scatter, apart));
    squares = fmax(squares, LEAST_SCATTER * weight[VALUE_A] * weight[VALUE_A]);
    double error = sqrt(squares * paired->games / scatter->degrees);
    double ratio = contrast->a / contrast->b;
    double reach = exp(student_critical(tail_of(judge), scatter->degrees) * error);
    contrast->ratio = (Estimate){ratio, ratio / reach, ratio * reach};
    contrast->p_value = corrected(student_tail(fabs(log(ratio)) / error, scatter->degrees), judge);
}

/* The chance that one side has `own` or more of all deaths, when each is its with these odds. */
static double chance_of_as_many(double own, double other, double odds)
{
    return own > 0 ? beta_below(odds / (1 + odds), own, other + 1) : 1;
}

/* The odds at which that chance is `tail`: Clopper and Pearson's lower bound. */
static double least_odds(double own, double other, double tail)
{
    double low = -80, high = 80;
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        *(chance_of_as_many(own, other, exp(middle)) < tail ? &low : &high) = middle;
    }
    return own > 0 ? exp(low) : 0;
}

static void ratio_of_few_deaths(Contrast *contrast, const Paired *paired, const Judge *judge)
{
    double a = paired->total[ENDED_A], b = paired->total[ENDED_B], tail = tail_of(judge);
    double exposure = fmax(1, paired->total[VALUE_A]) / fmax(1, paired->total[VALUE_B]);
    contrast->ratio = (Estimate){contrast->a / contrast->b, exposure * least_odds(b, a, tail),
                                 exposure / least_odds(a, b, tail)};
    contrast->p_value = corrected(
        fmin(chance_of_as_many(a, b, exposure), chance_of_as_many(b, a, 1 / exposure)), judge);
}

/* Turns per death are the mean when no game is capped, so this continues contrast_means. */
static void contrast_death_rates(Contrast *contrast, const Paired *paired, const Scatter *scatter,
                                 const Judge *judge)
{
    const double *total = paired->total;
    double a = contrast->a = fmax(1, total[VALUE_A]) / total[ENDED_A];
    double b = contrast->b = fmax(1, total[VALUE_B]) / total[ENDED_B];
    bool few = fmin(total[ENDED_A], total[ENDED_B]) < FEW_DEATHS ||
               fmin(total[VALUE_A], total[VALUE_B]) == 0;
    contrast->statistic = few ? STATISTIC_FEW_DEATHS : STATISTIC_DEATH_RATE;
    if (few)
        ratio_of_few_deaths(contrast, paired, judge);
    else
        ratio_of_many_deaths(contrast, paired, scatter, judge);
    /* The ratio's interval, in units of the shorter life, which is the better known. */
    Estimate ratio = contrast->ratio;
    contrast->difference =
        b <= a ? (Estimate){a - b, b * (ratio.low - 1), b * (ratio.high - 1)}
               : (Estimate){a - b, a * (1 - 1 / ratio.low), a * (1 - 1 / ratio.high)};
    if (total[ENDED_A] + total[ENDED_B] == 0)
        contrast->difference = contrast->ratio = UNKNOWN;
}

static Verdict verdict_of(const Contrast *contrast, const Judge *judge)
{
    Estimate difference = contrast->difference, ratio = contrast->ratio;
    double margin = judge->margin;
    if (judge->relative ? ratio.low >= 1 / (1 + margin) && ratio.high <= 1 + margin
                        : difference.low >= -margin && difference.high <= margin)
        return VERDICT_EQUIVALENT;
    if (difference.low > 0 || difference.high < 0)
        return (difference.low > 0) != judge->lower_wins ? VERDICT_A : VERDICT_B;
    return VERDICT_UNDECIDED;
}

Contrast contrast_of(const Paired *paired, const Judge *judge)
{
    Contrast contrast = {STATISTIC_MEAN, NAN, NAN, UNKNOWN, UNKNOWN, .p_value = NAN};
    Scatter scatter = paired_scatter(paired);
    if (judge->lifetimes && paired->total[ENDED_A] + paired->total[ENDED_B] < 2 * paired->games)
        contrast_death_rates(&contrast, paired, &scatter, judge);
    else
        contrast_means(&contrast, paired, &scatter, judge);
    contrast.verdict = verdict_of(&contrast, judge);
    double higher = paired->higher + paired->ties / 2;
    contrast.outlast = estimate_share_at(judge->lower_wins ? paired->games - higher : higher,
                                         paired->games, normal_critical(tail_of(judge)));
    contrast.correlation = scatter.of[VALUE_A][VALUE_B] /
                           sqrt(scatter.of[VALUE_A][VALUE_A] * scatter.of[VALUE_B][VALUE_B]);
    return contrast;
}

void contrast_apply_forfeits(Contrast *contrast, bool a_forfeited, bool b_forfeited)
{
    Verdict verdict = contrast->verdict;
    if (verdict == VERDICT_UNDECIDED ||
        !((a_forfeited && verdict != VERDICT_B) || (b_forfeited && verdict != VERDICT_A)))
        return;
    contrast->verdict = VERDICT_UNDECIDED;
    contrast->difference.low = contrast->difference.high = NAN;
    contrast->ratio.low = contrast->ratio.high = contrast->p_value = NAN;
}

/* The deaths on this turn, if the next entry has any. */
static double take_deaths(const Entry **next, uint32_t turn)
{
    return (*next)->key && entry_place(*next) == turn ? (double)(*next)++->sum : 0;
}

double contrast_log_rank(const Tally *a, const Tally *b, const Judge *judge)
{
    Entry *deaths_a = tally_sorted(a, BY_TURN_DEATHS), *deaths_b = tally_sorted(b, BY_TURN_DEATHS);
    double alive_a = (double)tally_counted(a), alive_b = (double)tally_counted(b);
    double excess = 0, variance = 0;
    for (const Entry *next_a = deaths_a, *next_b = deaths_b; next_a->key || next_b->key;) {
        bool a_first = next_a->key && (!next_b->key || next_a->key < next_b->key);
        uint32_t turn = entry_place(a_first ? next_a : next_b);
        double died_a = take_deaths(&next_a, turn), died_b = take_deaths(&next_b, turn);
        double alive = alive_a + alive_b, died = died_a + died_b, share = alive_a / alive;
        excess += died_a - died * share;
        if (alive > 1)
            variance += died * share * (1 - share) * (alive - died) / (alive - 1);
        alive_a -= died_a;
        alive_b -= died_b;
    }
    free(deaths_a);
    free(deaths_b);
    return variance > 0 ? corrected(normal_tail(fabs(excess) / sqrt(variance)), judge) : NAN;
}
