#include "sim/api/options.h"

#include "sim/base/flag_value.h"
#include "sim/run/old_spawn.h"
#include "sim/run/rule_text.h"
#include "sim/study/suite.h"

static const char *const shared[] = {"game",     "rules", "size",      "board",  "empty",
                                     "kde-game", "seed",  "max-turns", "kernel", "threads",
                                     "reward",   "pad",   NULL};

static bool refuse_name(const Game *game, const char *name, const char *const *own, Error *error)
{
    enum { MOST_NAMES = 64 };
    const char *names[MOST_NAMES] = {0}, **next = names;
    for (const char *const *known = shared; *known; known++)
        *next++ = *known;
    for (const Param *param = &game->params[RULE_SYMBOLS]; param->name; param++)
        *next++ = param->name;
    while (*own)
        *next++ = *own++;
    const char *nearest = parse_nearest(name, names);
    error_format(error, "there is no flag --%.80s; ", name);
    if (nearest)
        error_append(error, "did you mean --%s? ", nearest);
    error_append(error, "choose from ");
    for (next = names; *next; next++)
        error_append(error, "%s%s", next == names ? "" : ", ", *next);
    return false;
}

bool options_read(Plan *plan, const Option *options, const char *const *own, Error *error)
{
    for (const Option *option = options; option->name; option++)
        if (!option->value)
            return FAIL(error, "--%.80s needs a value", option->name);
    if (!plan_read_options(plan, options, error))
        return false;
    for (const Option *option = options; option->name; option++)
        if (!plan_knows_rule(option->name) && parse_choice(option->name, shared) < 0 &&
            parse_choice(option->name, own) < 0)
            return refuse_name(plan->game, option->name, own, error);
    return plan_check_one_rule_set(plan, "a batch", error);
}

/* Gives rules that an earlier release stored the meaning that they had in it. */
static bool upgrade(Plan *plan, const char *release, Error *error)
{
    static const char *const releases[] = {"1.1", NULL};
    int which;
    return !release || (flag_choice("stored-by", release, releases, &which, error) &&
                        rules_upgrade_spawn(&plan->combinations->rules, error));
}

bool options_expand(Plan *plan, const Option *options, Error *error)
{
    bool ok = plan_expand(plan, error) && upgrade(plan, option_value(options, "stored-by"), error);
    /* It was the caller's text, and only boards that differ would need it again. */
    plan->kernel = NULL;
    if (!ok || !plan->varies)
        return ok;
    int rule = __builtin_ctz(plan->varies);
    return FAIL(error, "a batch plays one rule set, and these boards differ in %s",
                plan->game->params[rule].name);
}

bool options_read_reward(const Option *options, bool *rewards_turns, Error *error)
{
    static const char *const rewards[] = {"points", "turns", NULL};
    int reward = 0;
    bool ok = flag_choice("reward", option_value(options, "reward"), rewards, &reward, error);
    *rewards_turns = reward;
    return ok;
}

bool options_read_pad(const Option *options, const Plan *plan, Extent *extent, Error *error)
{
    const char *name = option_value(options, "pad");
    const Suite *suite = name ? suite_find(name, error) : NULL;
    if (!suite)
        return !name || FAIL(error, "--pad: %s", error->text);
    Plan tasks = plan_new(suite_game(suite));
    bool ok = plan_parse_strategies(&tasks, &tasks.strategies, "random", error) &&
              suite_expand((SuiteGames){.suite = suite}, &tasks, error);
    *extent = extent_of_plan(&tasks);
    plan_free(&tasks);
    Extent own = extent_of_plan(plan);
    bool fits = suite_game(suite) == plan->game && own.width <= extent->width &&
                own.height <= extent->height && own.symbols <= extent->symbols &&
                own.preview <= extent->preview && own.preview_cells <= extent->preview_cells;
    return ok &&
           (fits ||
            FAIL(error,
                 "--pad %s holds games of %s up to %dx%d, with %d symbols and a preview of %d",
                 name, suite->game, extent->width, extent->height, extent->symbols,
                 extent->preview));
}
