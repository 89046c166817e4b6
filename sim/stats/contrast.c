#include "sim/stats/contrast.h"

#include "sim/stats/distribution.h"

/* The least r from 0 for which the paired t test cannot tell a from r * b (Fieller). The last three
 * are the variances and the covariance of the two means, times the square of the critical value. */
static double least_ratio(double a, double b, double aa, double bb, double ab)
{
    double root = sqrt(fmax(0, b * b * aa + a * a * bb - 2 * a * b * ab + ab * ab - aa * bb));
    return a * a > aa ? (a * a - aa) / (a * b - ab + root) : 0;
}

/* The variances and the covariance of the two means, and the variance of their difference. */
typedef struct {
    double aa, bb, ab, apart;
} Variances;

/* The same times z squared, with what the sample may lack, for the end of the interval at which a
 * gains on b (way 1) or loses (way -1). */
static Variances reach_of(Variances of, const Moments *moments, double z, int way)
{
    const Unseen *a = &moments->unseen[VALUE_A], *b = &moments->unseen[VALUE_B];
    double more_a = estimate_allowance(way > 0 ? a->up : a->down, moments->games, z);
    double more_b = estimate_allowance(way > 0 ? b->down : b->up, moments->games, z);
    return (Variances){z * z * of.aa + more_a, z * z * of.bb + more_b, z * z * of.ab,
                       z * z * of.apart + more_a + more_b};
}

/* The critical value at which the interval just reaches zero. */
static double t_statistic(double difference, Variances of, const Moments *moments)
{
    double low = 0, high = fabs(difference) / sqrt(of.apart);
    for (int i = 0; i < 60; i++) {
        double middle = (low + high) / 2;
        double reach = reach_of(of, moments, middle, difference > 0 ? -1 : 1).apart;
        *(reach < difference * difference ? &low : &high) = middle;
    }
    return high;
}

static void contrast_means(Contrast *contrast, const Moments *moments, const Judge *judge)
{
    double a = contrast->a = moments->total[VALUE_A] / moments->games;
    double b = contrast->b = moments->total[VALUE_B] / moments->games;
    contrast->difference.value = a - b;
    contrast->ratio.value = a >= 0 && b > 0 ? a / b : NAN;
    if (moments->degrees < 1)
        return;
    double aa = moments->scatter[VALUE_A][VALUE_A], bb = moments->scatter[VALUE_B][VALUE_B];
    double ab = moments->scatter[VALUE_A][VALUE_B];
    double least = fmax(LEAST_SCATTER, paired_unseen_scatter(moments, aa + bb));
    double missing = fmax(0, least - (aa + bb - 2 * ab));
    aa += missing / 2;
    bb += missing / 2;
    double scale = 1 / (moments->degrees * moments->games);
    Variances of = {aa * scale, bb * scale, ab * scale, fmax(least, aa + bb - 2 * ab) * scale};
    double critical = student_critical(judge_tail(judge), moments->degrees);
    Variances down = reach_of(of, moments, critical, -1), up = reach_of(of, moments, critical, 1);
    contrast->difference = (Estimate){a - b, a - b - sqrt(down.apart), a - b + sqrt(up.apart)};
    contrast->ratio.low = least_ratio(a, b, down.aa, down.bb, down.ab);
    contrast->ratio.high = 1 / least_ratio(b, a, up.bb, up.aa, up.ab);
    if (isnan(contrast->ratio.value))
        contrast->ratio = UNKNOWN_ESTIMATE;
    else if (isinf(contrast->ratio.high))
        contrast->ratio.high = NAN;
    contrast->p_value =
        judge_p_value(judge, student_tail(t_statistic(a - b, of, moments), moments->degrees));
}

/* What a capped game would have come to is not known, only which way it would have gone. So if one
 * side alone has such games, one end of each interval still holds; if both have, none does. */
static void leave_open(Contrast *contrast, bool a_capped, bool b_capped, const Judge *judge)
{
    Estimate difference = contrast->difference, ratio = contrast->ratio;
    int way = (a_capped - b_capped) * judge->past_cap; /* that the difference would have gone */
    contrast->statistic = STATISTIC_CAPPED;
    contrast->difference = contrast->ratio = UNKNOWN_ESTIMATE;
    if (way > 0)
        contrast->difference.low = difference.low, contrast->ratio.low = ratio.low;
    if (way < 0)
        contrast->difference.high = difference.high, contrast->ratio.high = ratio.high;
    if (way == 0)
        contrast->p_value = NAN;
    else if (way * difference.value < 0 && !isnan(contrast->p_value))
        contrast->p_value = 1;
    contrast->needs_longer_games = way > 0 ? difference.high < 0 : way == 0 || difference.low > 0;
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

/* A seed on which both sides reached the cap is a tie, but might have gone either way. */
static Estimate outlast_of(const Moments *moments, const Judge *judge)
{
    double games = moments->games, wins = moments->higher + moments->ties / 2;
    double open = moments->both_capped / 2, z = normal_critical(judge_tail(judge));
    wins = judge->lower_wins ? games - wins : wins;
    return (Estimate){wins / games, estimate_share_at(fmax(0, wins - open), games, z).low,
                      estimate_share_at(fmin(games, wins + open), games, z).high};
}

Contrast contrast_of(const Moments *moments, const Judge *judge)
{
    Contrast contrast = {STATISTIC_MEAN,   NAN,           NAN, UNKNOWN_ESTIMATE,
                         UNKNOWN_ESTIMATE, .p_value = NAN};
    bool a_capped = moments->total[ENDED_A] < moments->games || moments->unseen[VALUE_A].past_cap;
    bool b_capped = moments->total[ENDED_B] < moments->games || moments->unseen[VALUE_B].past_cap;
    /* A side that alone has capped games tends to have been the luckier, so its bound is drawn at
     * half the chance of error. */
    Judge stricter = *judge;
    stricter.tests *= a_capped || b_capped ? 2 : 1;
    contrast_means(&contrast, moments, &stricter);
    if (a_capped || b_capped)
        leave_open(&contrast, a_capped, b_capped, judge);
    contrast.verdict = verdict_of(&contrast, judge);
    contrast.outlast = outlast_of(moments, judge);
    contrast.correlation =
        moments->scatter[VALUE_A][VALUE_B] /
        sqrt(moments->scatter[VALUE_A][VALUE_A] * moments->scatter[VALUE_B][VALUE_B]);
    return contrast;
}

typedef struct {
    double difference, ratio;
} LowerEnds;

/* Of a - b and a / b, from a's lower end and b's upper one (Zou and Donner's MOVER). The ratio's is
 * the r at which that of a - r * b is 0, so it is above 1 just when the difference's is above 0. */
static LowerEnds lower_ends(const Lifetime *first, const Lifetime *second, double tail)
{
    double least = lifetime_interval(first, tail).low, most = lifetime_interval(second, tail).high;
    if (isnan(least) || !isfinite(most))
        return (LowerEnds){NAN, NAN};
    if (isinf(least))
        return (LowerEnds){INFINITY, INFINITY};
    double a = fmax(least, first->centre), b = fmin(most, second->centre);
    double lead_a = least * (2 * a - least), lead_b = most * (2 * b - most);
    return (LowerEnds){a - b - hypot(a - least, most - b),
                       lead_a / (a * b + sqrt(fmax(0, a * b * a * b - lead_a * lead_b)))};
}

/* The least tail at which the intervals show a to outlast b, or 1/2. */
static double tail_that_decides(const Lifetime *a, const Lifetime *b, double tail)
{
    bool decided = lower_ends(a, b, tail).difference > 0;
    double low = decided ? tail * 1e-12 : tail, high = decided ? tail : 0.5;
    if (decided && lower_ends(a, b, low).difference > 0)
        return 0;
    for (int i = 0; i < 24; i++) {
        double middle = sqrt(low * high);
        *(lower_ends(a, b, middle).difference > 0 ? &high : &low) = middle;
    }
    return sqrt(low * high);
}

void contrast_lifetimes(Contrast *contrast, const Lifetime *a, const Lifetime *b,
                        const Judge *judge)
{
    double tail = judge_tail(judge);
    LowerEnds ahead = lower_ends(a, b, tail), behind = lower_ends(b, a, tail);
    contrast->statistic = STATISTIC_LIFETIME;
    contrast->a = a->turns.value;
    contrast->b = b->turns.value;
    contrast->difference =
        (Estimate){contrast->a - contrast->b, ahead.difference, -behind.difference};
    contrast->ratio = (Estimate){contrast->a / contrast->b, ahead.ratio, 1 / behind.ratio};
    contrast->p_value = isnan(ahead.difference) && isnan(behind.difference)
                            ? NAN
                            : judge_p_value(judge, fmin(tail_that_decides(a, b, tail),
                                                        tail_that_decides(b, a, tail)));
    contrast->verdict = verdict_of(contrast, judge);
    contrast->needs_longer_games = false;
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
