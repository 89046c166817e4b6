#include "sim/stats/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "sim/stats/distribution.h"

/* sum^2 / count, as a whole part that is exact and a small rest. */
static Int128 square_over(Int128 sum, Int128 count, double *rest)
{
    Int128 quotient = sum / count, remainder = sum % count;
    *rest += (double)remainder * (double)remainder / (double)count;
    return quotient * (sum + remainder);
}

/* The sum of squared distances from the mean, with no cancellation. */
static double scatter(const Tally *tally, Measure measure)
{
    double rest = 0;
    Int128 whole = square_over(tally->sum[SUM_OF + measure], tally_counted(tally), &rest);
    return fmax(0, (double)(tally->sum[SUM_OF_SQUARES + measure] - whole) - rest);
}

/* The same, of each game from the mean of its own board. */
static double scatter_within(const Tally *tally, Series sums, Int128 squares, double *degrees)
{
    double rest = 0;
    *degrees = (double)tally_counted(tally);
    Entry *boards = tally_sorted(tally, BY_BOARD_GAMES);
    for (const Entry *board = boards; board->key; board++, --*degrees)
        squares -= square_over(tally_get(tally, sums, entry_place(board)), board->sum, &rest);
    free(boards);
    return fmax(0, (double)squares - rest);
}

bool estimate_is_about_boards(const Tally *tally)
{
    for (size_t i = 0; i < tally->slots; i++)
        if (entry_series(&tally->entry[i]) == BY_BOARD_GAMES && tally->entry[i].sum > 1)
            return true;
    return false;
}

bool estimate_is_exact(const Tally *tally)
{
    bool exact = estimate_is_about_boards(tally);
    double degrees;
    for (Measure measure = 0; exact && measure < MEASURES; measure++)
        exact = scatter_within(tally, BY_BOARD_SUM + measure, tally->sum[SUM_OF_SQUARES + measure],
                               &degrees) == 0;
    return exact;
}

/* Then the skewness of all the games is not that within a board, on which the interval rests. */
static bool repeats_several_boards(const Tally *tally)
{
    size_t boards = 0;
    for (size_t i = 0; i < tally->slots; i++)
        boards += entry_series(&tally->entry[i]) == BY_BOARD_GAMES;
    return boards > 1 && estimate_is_about_boards(tally);
}

static double half_width(double squares, double degrees, double games)
{
    return degrees < 1 ? NAN
                       : student_critical(USUAL_TAIL, degrees) * sqrt(squares / degrees / games);
}

/* From the exact sum of cubes around a whole number near the mean. */
double estimate_skewness_of_turns(const Tally *tally)
{
    Int128 games = tally_counted(tally), capped = tally->sum[SUM_CENSORED];
    double squares = games < 3 || games >= FIRST_LOOK ? 0 : scatter(tally, MEASURE_TURNS);
    if (squares == 0 || repeats_several_boards(tally))
        return 0;
    Int128 at_cap = tally->sum[SUM_OF + MEASURE_TURNS], centre = at_cap / games;
    double n = (double)games, rest = (double)(at_cap % games) / n;
    Uint128 cubes = 0;
    for (size_t i = 0; i < tally->slots; i++)
        if (entry_series(&tally->entry[i]) == BY_TURN_DEATHS) {
            const Entry *entry = &tally->entry[i];
            Uint128 distance = (Uint128)(entry_place(entry) - centre);
            cubes += (Uint128)entry->sum * distance * distance * distance;
            at_cap -= entry->sum * entry_place(entry);
        }
    Uint128 distance = capped ? (Uint128)(at_cap / capped - centre) : 0;
    cubes += (Uint128)capped * distance * distance * distance;
    double central = (double)(Int128)cubes - 3 * rest * squares - n * rest * rest * rest;
    return central * n / ((n - 1) * (n - 2)) / pow(squares / (n - 1), 1.5);
}

/* The factor by which Hall's transformation (1992) lengthens Student's interval on the side of the
 * long tail. It would also shorten the other side; leaving that alone makes up for the skewness
 * that a small sample does not show. */
static double hall_stretch(double skewness, double games)
{
    double reach = student_critical(USUAL_TAIL, games - 1) / sqrt(games);
    double cube = 1 - skewness * (reach + skewness / (6 * games));
    return skewness < 1e-6 ? 1 : 3 * (1 - cbrt(cube)) / skewness / reach;
}

double estimate_allowance(RareEvent event, double games, double z)
{
    double wilson = estimate_share_at(event.share * games, games, z).high - event.share;
    double wald_squared = z * z * event.share * (1 - event.share) / games;
    return event.size * event.size * fmax(0, wilson * wilson - wald_squared);
}

Estimate estimate_mean_with(const Tally *tally, Measure measure, const Unseen *unseen)
{
    double games = (double)tally_counted(tally), degrees = games - 1;
    if (games == 0)
        return UNKNOWN_ESTIMATE;
    double squares = estimate_is_about_boards(tally)
                         ? scatter_within(tally, BY_BOARD_SUM + measure,
                                          tally->sum[SUM_OF_SQUARES + measure], &degrees)
                         : scatter(tally, measure);
    double mean = estimate_average(tally, measure);
    double below = half_width(squares, degrees, games), above = below;
    if (unseen->skewness != 0 && games > 1 && games < FIRST_LOOK)
        *(unseen->skewness > 0 ? &above : &below) *= hall_stretch(fabs(unseen->skewness), games);
    if (unseen->up.size > 0 || unseen->down.size > 0) {
        double z = normal_critical(USUAL_TAIL);
        above = sqrt(above * above + estimate_allowance(unseen->up, games, z));
        below = sqrt(below * below + estimate_allowance(unseen->down, games, z));
    }
    double low = mean - below;
    return (Estimate){mean, low < 0 && measure != MEASURE_SCORE ? 0 : low, mean + above};
}

Estimate estimate_mean(const Tally *tally, Measure measure)
{
    bool grows = measure == MEASURE_TURNS || measure == MEASURE_MOVES;
    Unseen unseen = {.skewness = grows ? estimate_skewness_of_turns(tally) : 0};
    return estimate_mean_with(tally, measure, &unseen);
}

bool estimate_is_doubtful(const Tally *tally)
{
    Int128 games = tally_counted(tally), commonest = 0;
    if (games < 2 || games >= FIRST_LOOK)
        return false;
    for (size_t i = 0; i < tally->slots; i++)
        if (entry_series(&tally->entry[i]) == BY_TURN_DEATHS && tally->entry[i].sum > commonest)
            commonest = tally->entry[i].sum;
    return games < (repeats_several_boards(tally) ? 100 : 10) || games - commonest < 5;
}

bool estimate_is_within(Estimate mean, double games, double precision)
{
    double reach = fmax(mean.high - mean.value, mean.value - mean.low);
    /* n games that all agree may still have missed a step of one that comes 3 times in n. */
    return games >= FIRST_LOOK && reach <= precision * fabs(mean.value) &&
           3 / games <= precision * fmax(1, fabs(mean.value));
}

double estimate_sd(const Tally *tally, Measure measure)
{
    double games = (double)tally_counted(tally);
    return games < 2 ? NAN : sqrt(scatter(tally, measure) / (games - 1));
}

double estimate_turns_after(const Tally *tally, double turn, double max_turns)
{
    double total = (double)tally->sum[SUM_CENSORED] * (max_turns - turn);
    Entry *deaths = tally_sorted(tally, BY_TURN_DEATHS);
    for (const Entry *entry = deaths; entry->key; entry++)
        total += (double)entry->sum * fmax(0, entry_place(entry) - turn);
    free(deaths);
    return total;
}

/* Under a level risk the deaths are spread evenly over all the turns that were played, taken in the
 * order of their numbers (the total time on test). So their mean place is near a half, and some
 * fall in each half. */
bool estimate_risk_is_level(const Tally *tally, double settled, uint32_t max_turns)
{
    const double rejected_z = 2.3, harmless_shift = 0.02;
    double total = estimate_turns_after(tally, settled, max_turns);
    Entry *deaths = tally_sorted(tally, BY_TURN_DEATHS);
    double alive = (double)tally_counted(tally), played = 0, turn = settled, places = 0, early = 0;
    for (const Entry *entry = deaths; entry->key; entry++) {
        played += alive * fmax(0, entry_place(entry) - turn);
        turn = fmax(turn, entry_place(entry));
        alive -= (double)entry->sum;
        places += (double)entry->sum * played / total;
        early += played < total / 2 ? (double)entry->sum : 0;
    }
    free(deaths);
    double count = (double)tally_deaths(tally);
    return max_turns >= 3 * settled && early > 0 && early < count &&
           fabs(places / count - 0.5) <= harmless_shift + rejected_z / sqrt(12 * count);
}

Estimate estimate_per_death(const Tally *tally, Measure measure, uint32_t max_turns)
{
    Int128 censored = tally->sum[SUM_CENSORED];
    if (censored == 0)
        return estimate_mean(tally, measure);
    double total = (double)tally->sum[SUM_OF + measure], deaths = (double)tally_deaths(tally);
    double ratio = deaths > 0 ? total / deaths : NAN;
    if (deaths < FEW_DEATHS)
        return (Estimate){ratio, total / gamma_quantile(1 - USUAL_TAIL, deaths + 1),
                          deaths > 0 ? total / gamma_quantile(USUAL_TAIL, deaths) : NAN};
    /* The delta method on the logarithm, from each game's length less `ratio` if it died. */
    double of_living =
        (double)(measure == MEASURE_TURNS ? censored * max_turns : tally->sum[SUM_CENSORED_MOVES]);
    double squares = (double)tally->sum[SUM_OF_SQUARES + measure] -
                     2 * ratio * (total - of_living) + ratio * ratio * deaths;
    double games = (double)tally_counted(tally);
    double half = total > 0 ? half_width(fmax(0, squares), games - 1, games) * games / total : 0;
    return (Estimate){ratio, ratio * exp(-half), ratio * exp(half)};
}

Estimate estimate_share(double hits, double trials)
{
    return estimate_share_at(hits, trials, 1.959963984540054);
}

Estimate estimate_share_at(double hits, double trials, double z)
{
    if (trials == 0)
        return UNKNOWN_ESTIMATE;
    double centre = (hits + z * z / 2) / (trials + z * z);
    double half = z * sqrt(hits * (trials - hits) / trials + z * z / 4) / (trials + z * z);
    return (Estimate){hits / trials, hits == 0 ? 0 : centre - half,
                      hits == trials ? 1 : centre + half};
}

Estimate estimate_cleared(const Tally *tally)
{
    Int128 cleared = tally->sum[SUM_CLEARED];
    double games = (double)tally_counted(tally), degrees;
    Estimate pooled = estimate_share((double)cleared, games);
    if (!estimate_is_about_boards(tally))
        return pooled;
    /* Wilson's interval for as many independent games as would vary this little. */
    double within = scatter_within(tally, BY_BOARD_CLEARED, cleared, &degrees) / degrees;
    double worth = within > 0 ? games * pooled.value * (1 - pooled.value) / within : games;
    Estimate share = estimate_share(pooled.value * worth, worth);
    return (Estimate){pooled.value, share.low, share.high};
}

/* NaN if the game of that rank was capped. */
static double turns_at_rank(const Tally *tally, uint64_t rank)
{
    Entry *deaths = tally_sorted(tally, BY_TURN_DEATHS), *entry = deaths;
    for (Int128 seen = entry->sum; entry->key && (seen < rank || seen == 0);)
        seen += (++entry)->sum;
    double turns = entry->key ? (double)entry_place(entry) : NAN;
    free(deaths);
    return turns;
}

double estimate_percentile(const Tally *tally, unsigned percent)
{
    return turns_at_rank(tally, (tally_counted(tally) * percent + 99) / 100);
}

Estimate estimate_median(const Tally *tally)
{
    uint64_t games = tally_counted(tally);
    double rank = floor(((double)games + 1 - 1.96 * sqrt((double)games)) / 2);
    return (Estimate){estimate_percentile(tally, 50),
                      rank >= 1 ? turns_at_rank(tally, (uint64_t)rank) : NAN,
                      rank >= 1 ? turns_at_rank(tally, games + 1 - (uint64_t)rank) : NAN};
}

double estimate_games_needed(const Tally *tally, Measure measure, double precision)
{
    if (precision == 0)
        return INFINITY;
    /* Where the games cannot tell the spread, that of an exponential lifetime stands in. */
    double spread = estimate_sd(tally, measure) / estimate_average(tally, measure);
    return fmax(FIRST_LOOK, pow(1.96 * (isnan(spread) ? 1 : spread) / precision, 2));
}
