#include "sim/stats/lifetime.h"

#include <math.h>

#include "sim/stats/distribution.h"

const char *const lifetime_kind_names[] = {"games", "splitting", "proof", "bound", NULL};

/* Each half of the interval stretches on the log scale, as Student's would. */
Estimate lifetime_interval(const Lifetime *lifetime, double tail)
{
    Estimate turns = lifetime->turns;
    double centre = lifetime->centre;
    if (!(isfinite(centre) && centre > 0 && lifetime->degrees >= 1))
        return turns;
    double stretch =
        student_critical(tail, lifetime->degrees) / student_critical(0.025, lifetime->degrees);
    return (Estimate){turns.value, centre * pow(turns.low / centre, stretch),
                      centre * pow(turns.high / centre, stretch)};
}

Estimate lifetime_survivors(const Tally *tally)
{
    double alive = (double)tally->sum[SUM_CENSORED], games = (double)tally_counted(tally);
    Estimate share = estimate_share(alive, games);
    if (alive > 0 && alive < FEW_DEATHS && alive < games / 10)
        share.low = gamma_quantile(USUAL_TAIL, alive) / games;
    return share;
}

/* How many games fit into a budget depends on their lengths, which Student's interval does not
 * allow for. A tenth more width does. */
Estimate lifetime_on_budget(Estimate mean)
{
    return (Estimate){mean.value, fmax(0, mean.low - (mean.value - mean.low) / 10),
                      mean.high + (mean.high - mean.value) / 10};
}

double lifetime_late_deaths(const EarlyGames *games)
{
    const Tally *tally = games->long_games;
    return (double)(tally_deaths(tally) - tally_total(tally, BY_TURN_DEATHS, games->run_in));
}

Estimate lifetime_at_rate(const EarlyGames *games, Estimate rate, double memory)
{
    enum { FEWEST_SURVIVORS = 5 };
    /* If the long games died more often than the rate allows, the risk fell late, and they are the
     * run-in. */
    double deaths = lifetime_late_deaths(games);
    double late_turns = estimate_turns_after(games->long_games, games->run_in, games->long_cap);
    bool fell_late = deaths > 0 && gamma_quantile(0.001, deaths) > late_turns * rate.high;
    const Tally *tally = fell_late ? games->long_games : games->openings;
    Estimate early = estimate_mean(tally, MEASURE_TURNS), alive = lifetime_survivors(tally);
    double value = early.value + alive.value / rate.value;
    /* The two samples are independent, so their errors add in squares. */
    double down = hypot(log(value / (early.low + alive.low / rate.value)),
                        log(value / (early.value + alive.value / rate.high)));
    double up = hypot(log((early.high + alive.high / rate.value) / value),
                      log((early.value + alive.value / rate.low) / value));
    /* A game that settles slowly is not yet at its steady rate after the run-in. That shifts its
     * end by about the time that it takes to forget a position. */
    double shift = alive.high * memory / 2;
    bool has_upper_end = !isnan(rate.low) && tally->sum[SUM_CENSORED] >= FEWEST_SURVIVORS;
    return (Estimate){value, fmax(1, value * exp(-down) - shift),
                      has_upper_end ? value * exp(up) + shift : NAN};
}
