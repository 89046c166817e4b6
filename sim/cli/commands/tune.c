/* tilesim tune: finds the rules that give a wanted game. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"
#include "sim/cli/session.h"
#include "sim/results/identity.h"
#include "sim/results/ranking.h"
#include "sim/results/tuned_rules.h"
#include "sim/study/tune_players.h"
#include "sim/view/table/ranking.h"

/* Under --each, unless flags say otherwise: the players, and the most games of a rule set. */
#define EACH_PLAYER "casual"
#define EACH_STRONGER "casual:skill=0.9"
enum { EACH_GAMES = 2000 };

typedef struct {
    Plan plan;
    StrategyList stronger;
    uint64_t stronger_hash;
    Search search;
    Ranking ranking;  /* the answer without --each */
    Progression game; /* and with it */
    Output output, rules;
    Session session;
} Tune;

static bool read_plan(Tune *tune, const Args *args, Error *error)
{
    Search *search = &tune->search;
    Levers *levers = &search->levers;
    for (const Argument *flag = NULL; (flag = args_next(args, "each", flag));)
        if (!levers_parse_each(levers, flag->value, error))
            return false;
    PlanDefaults defaults = {.strategy = levers->each ? EACH_PLAYER : NULL,
                             .baselines = BASELINES_STRONGEST,
                             .unexpanded = true};
    if (!session_start(&tune->session, args, &tune->plan, defaults, error))
        return false;
    search->fewer_games = levers->each && !args_value(args, "games");
    tune->plan.games = search->fewer_games ? EACH_GAMES : tune->plan.games;
    return levers_expand(levers, &tune->plan, error) &&
           (!levers->each || !lever_in(levers->searched, RULE_WIDTH) ||
            !args_value(args, "save-rules") ||
            FAIL(error, "a rule file cannot make the size follow the symbols: leave out "
                        "--save-rules, give one --size, or use --each size,symbols"));
}

static bool read_targets(Tune *tune, const Args *args, Error *error)
{
    Search *search = &tune->search;
    Target *target = &search->target;
    const char *text = args_value(args, "target-minutes"), *ceiling = args_value(args, "ceiling");
    int given = text != NULL;
    if (!text != !args_value(args, "seconds-per-move"))
        return FAIL(error, "--target-minutes and --seconds-per-move go together; time a few of "
                           "your players, since there is no usual pace");
    target->kind = TARGET_MOVES;
    for (TargetKind kind = 0; kind < TARGET_KINDS; kind++)
        if (args_value(args, target_words[kind].flag))
            target->kind = kind, text = args_value(args, target_words[kind].flag), given++;
    if (given != 1)
        return FAIL(error, "tune needs one target: --target-turns, --target-moves, "
                           "--target-minutes, --target-cleared or --target-stages");
    if (!args_real(args, "seconds-per-move", 0.01, 3600, &target->seconds_per_move, error))
        return false;
    search->has_ceiling = ceiling != NULL;
    search->ceiling = *target;
    return target_parse(target, text, &tune->plan, error) &&
           (!ceiling || target_parse_ceiling(&search->ceiling, ceiling, &tune->plan, error));
}

/* The name after the player's on the game's ladder, or "none". Use free. */
static char *next_on_ladder(const Plan *plan)
{
    char *ladder = memory_printf("%s", plan->game->ladder), *rest = ladder;
    while (rest && strcmp(strsep(&rest, ","), plan->strategies.item->strategy->name) != 0)
        continue;
    char *name = memory_printf("%s", rest ? strsep(&rest, ",") : "none");
    free(ladder);
    return name;
}

static bool read_player(Plan *plan, Error *error)
{
    StrategyList *players = &plan->strategies;
    for (size_t i = 0; i < players->count; i++) {
        uint64_t hash;
        if (players->item[i].strategy != players->item->strategy)
            return FAIL(error, "tune has one player, so --strategy takes one strategy; its "
                               "parameters may be ranges, as in greedy:noise=0..0.5:0.1");
        if (!tune_fix_player(plan, &players->item[i], &hash, error))
            return false;
        for (size_t number = i; number < plan->count; number += players->count)
            plan->hashes[number] = hash;
    }
    return true;
}

static bool read_stronger(Tune *tune, const Args *args, Error *error)
{
    const Plan *plan = &tune->plan;
    char *next = next_on_ladder(plan);
    bool usual = tune->search.levers.each && !strcmp(plan->strategies.item->label, EACH_PLAYER);
    const char *name = args_value(args, "stronger");
    name = name ? name : usual ? EACH_STRONGER : next;
    bool ok = strcmp(name, "none") == 0 ||
              plan_parse_strategies(plan, &tune->stronger, name, error) ||
              FAIL(error, "--stronger is read as %s", error->text);
    free(next);
    tune->search.stronger = tune->stronger.item;
    tune->search.follow_to_cap = args_value(args, "max-turns") != NULL;
    if (!ok)
        return false;
    if (tune->stronger.count > 1)
        return FAIL(error, "--stronger takes one strategy");
    if (tune->stronger.count == 0)
        return !tune->search.has_ceiling ||
               FAIL(error, "--ceiling is for a stronger strategy: name one with --stronger");
    return tune_fix_player(plan, tune->stronger.item, &tune->stronger_hash, error) ||
           FAIL(error, "--stronger %s: %s", tune->stronger.item->label, error->text);
}

static void write_identity(Text *text, const Tune *tune)
{
    const Search *search = &tune->search;
    identity_write(text, &tune->plan, false);
    text_add(text, "target=");
    target_describe(&search->target, text);
    text_printf(text, "\n--ceiling=%.15g\n--stronger=%s\n",
                search->has_ceiling ? search->ceiling.high : 0,
                search->stronger ? search->stronger->label : "none");
    text_printf(text, "the weights of --stronger=#%" PRIx64 "\n--max-turns=%s\n",
                tune->stronger_hash, search->follow_to_cap ? "given" : "the default");
    if (search->levers.each)
        text_printf(text, "--each=%" PRIu32 "\n--games=%s\n", search->levers.each,
                    search->fewer_games ? "the default" : "given");
}

static bool open_outputs(Tune *tune, const Args *args, Error *error)
{
    const char *rules = args_value(args, "save-rules");
    write_identity(&tune->session.identity, tune);
    return session_claim(&tune->session, &tune->output, args_value(args, "output"), error) &&
           (!rules || session_claim(&tune->session, &tune->rules, rules, error)) &&
           (tune->rules.file != tune->output.file ||
            FAIL(error, "--save-rules - needs -o FILE, or the two would share standard output"));
}

static bool play(void *context, Error *error)
{
    Tune *tune = context;
    Search *search = &tune->search;
    /* One capped game hides a mean, so the default cap is kept far above a long target. */
    if (!search->follow_to_cap && search->target.kind == TARGET_MOVES)
        tune->plan.max_turns =
            (uint32_t)fmax(tune->plan.max_turns, ceil(SAMPLE_CAP * search->target.high));
    search->round = (TrialRound){&tune->plan, .journal = &tune->session.journal};
    return search->levers.each ? progression_find(&tune->game, search, error)
                               : ranking_find(&tune->ranking, search, error);
}

static void note_ranking(const Search *search, const Ranking *ranking, const char *target)
{
    const Plan *plan = search->plan;
    bool several = plan->strategies.count > 1;
    const char *player =
        several ? plan->strategies.item->strategy->name : plan->strategies.item->label;
    const char *noun = several ? "setting" : "rule set";
    if (ranking->hit)
        command_note("%zu of %zu %ss give %s %s, confirmed on fresh seeds", ranking->shown.count,
                     search->all.count, noun, player, target);
    else
        command_note("no %s of %zu gives %s %s; these are the nearest", noun, search->all.count,
                     player, target);
    if (ranking->unconfirmed)
        command_note("%zu more hit the target at first, but not on the fresh seeds",
                     ranking->unconfirmed);
    if (ranking->over_ceiling)
        command_note("%zu hit the target, but %s is above the ceiling there, or may be",
                     ranking->over_ceiling, search->stronger->label);
    size_t bounds = 0;
    for (size_t place = 0; place < ranking->shown.count; place++)
        bounds += trial_is_capped(&ranking->shown.item[place]->stronger);
    if (bounds > 1)
        command_note(
            "%s reached the cap under %zu of them: their skill is a lower bound, and their "
            "true order is not known. Raise --max-turns, or try --stronger %s:noise=0.1",
            search->stronger->label, bounds, search->stronger->strategy->name);
    if (ranking->hit && !search->stronger)
        command_note("with no --stronger strategy to measure skill by, the least luck ranks first");
}

static void note_result(const Tune *tune)
{
    const Search *search = &tune->search;
    Text target = {0};
    target_describe(&search->target, &target);
    text_add(&target, search->has_ceiling ? " within the ceiling" : "");
    if (search->levers.each)
        command_note("%s gets %s at %zu of %zu values, confirmed on fresh seeds",
                     tune->plan.strategies.item->label, target.bytes, tune->game.hits,
                     tune->game.count);
    else
        note_ranking(search, &tune->ranking, target.bytes);
    text_free(&target);
    size_t tried = 0, forfeited = 0;
    for (const Candidate *one = search->all.item; one < search->all.item + search->all.count;
         one++) {
        tried += trial_games(&one->player) > 0;
        forfeited += one->fit == FIT_FORFEITED || one->under_ceiling == FIT_FORFEITED;
    }
    if (forfeited)
        command_note("games were forfeited under %zu rule sets, so those cannot be confirmed",
                     forfeited);
    command_note("played %" PRIu64 " moves under %zu rule sets", search->round.moves, tried);
}

static bool has_winner(const Tune *tune)
{
    return tune->ranking.hit || tune->game.hits > 0;
}

static bool save_rules(Tune *tune, Error *error)
{
    Text text = {0};
    Error unused;
    if (!has_winner(tune) || !tune->rules.file)
        return output_retire(&tune->rules, error);
    if (!tune->search.levers.each) {
        tuned_rules_write(&text, &tune->search, tune->ranking.shown.item[0]);
    } else if (!tuned_rules_write_each(&text, &tune->search, &tune->game, error)) {
        text_free(&text);
        output_retire(&tune->rules, &unused);
        return false;
    }
    output_take(&tune->rules, &text);
    return output_commit(&tune->rules, error);
}

/* Fails, with what is lacking, unless the answer is all that was asked for. */
static bool check_answer(const Tune *tune, const char *rules, Error *error)
{
    const Progression *game = &tune->game;
    bool unsaved = rules && !has_winner(tune);
    if (game->hits == game->count)
        return !unsaved || FAIL(error, "there is no winner, so %s is not written", rules);
    const EachValue *value = game->value;
    while (value->on_target)
        value++;
    Text text = {0};
    each_value_add_name(&text, &tune->search, value);
    text_add(&text, " is off target: ");
    each_value_add_limit(&text, &tune->search, value);
    error_format(error, "%s", text.bytes);
    text_free(&text);
    if (game->count - game->hits > 1)
        error_append(error, "; %zu more missed too", game->count - game->hits - 1);
    if (rules)
        error_append(error, "; %s %s", rules, unsaved ? "is not written" : "has the nearest rules");
    return false;
}

/* A terminal gets the table and a pipe the CSV; with -o FILE, standard output gets the table. */
static bool write_answer(void *context, Error *error)
{
    Tune *tune = context;
    const Search *search = &tune->search;
    bool to_stdout = tune->output.file == output_standard();
    bool table = to_stdout ? output_is_terminal()
                           : tune->output.partial && tune->rules.file != output_standard();
    Text text = {0};
    if ((!to_stdout || !table) && search->levers.each)
        ranking_write_each(&text, search, &tune->game);
    else if (!to_stdout || !table)
        ranking_write(&text, search, &tune->ranking);
    output_take(&tune->output, &text);
    if (!output_commit(&tune->output, error) || !save_rules(tune, error))
        return false;
    note_result(tune);
    if (table && search->levers.each)
        ranking_table_write_each(&text, search, &tune->game);
    else if (table)
        ranking_table_write(&text, search, &tune->ranking);
    if (table && !output_print(&text, error))
        return false;
    session_forget(&tune->session);
    return check_answer(tune, args_value(tune->session.args, "save-rules"), error);
}

static int run(const Args *args, Error *error)
{
    Tune tune = {.search.plan = &tune.plan};
    bool ready =
        read_plan(&tune, args, error) && read_targets(&tune, args, error) &&
        read_player(&tune.plan, error) && read_stronger(&tune, args, error) &&
        (!tune.search.levers.each || progression_prepare(&tune.game, &tune.search, error)) &&
        open_outputs(&tune, args, error);
    int status =
        ready ? session_run(&tune.session, play, write_answer, &tune, error) : STATUS_USAGE;
    session_free(&tune.session);
    free((void *)tune.ranking.shown.item);
    progression_free(&tune.game);
    search_free(&tune.search);
    strategy_list_free(&tune.stronger);
    plan_free(&tune.plan);
    return status;
}

static const Flag target_flags[] = {
    {"each", "FLAG", "size, symbols or size,symbols: make one game that hits at all their values",
     0},
    {"target-turns", "T", "the wanted median: a range such as 100..200, or T within 10%", 0},
    {"target-moves", "M", "or the wanted mean of moves, which a player's time goes into", 0},
    {"target-minutes", "M", "or the same in minutes, at the pace of --seconds-per-move", 0},
    {"seconds-per-move", "S", "how long your players take for a move", 0},
    {"target-cleared", "P%",
     "or the wanted share of boards cleared: 20%..40%, or P% within a tenth", 0},
    {"target-stages", "S", "or the wanted mean of stages, under rules with a --stage-target", 0},
    {"ceiling", "C", "the most that the stronger strategy may reach, in the target's unit", 0},
    {0},
};

static const Flag flags[] = {
    {"stronger", "STRATEGY",
     "who shows how far skill pays (default: the next built-in one), or none", 0},
    {"games", "N", "the games that confirm a rule set (default 1000; with --each, as needed)", 0},
    {"output", "FILE", "the CSV: a sweep's summary columns, then rank, skill, luck and more", 'o'},
    {"save-rules", "FILE", "the winner, or the game of --each, as a file for --rules FILE", 0},
    {0},
};

const Command tune_command = {
    .name = "tune",
    .summary = "find the rules that give a wanted game length, at every size",
    .about =
        "Finds, among ranges of rule flags and of its own parameters, the settings under which\n"
        "one player (by default the strongest baseline) hits a target. It confirms them on\n"
        "fresh seeds, and ranks them by how far skill pays. If none hits the target, it shows\n"
        "the nearest.\n\n"
        "With --each it picks one rule set for every size, or number of symbols, and exits 1 if\n"
        "one of them misses. It prefers lines and spawns that never fall as the grid grows, then\n"
        "the nearest to --rules, then the most skill, and sets --spawn-extra if whole spawns "
        "miss.\n"
        "If no other flag has a range, it picks some. Its default players are " EACH_PLAYER
        " and\n" EACH_STRONGER ".",
    .examples = "tilesim tune --rules freemove --each size --size 5..16 --target-moves 135..165 "
                "--save-rules game.rules -o game.csv\n"
                "tilesim tune --size 6..12 --symbols 4..9 --line 4..6 --strategy greedy "
                "--target-turns 100..200\n"
                "tilesim tune --size 7..10 --symbols 5..8 --strategy greedy --target-moves 50..100 "
                "--ceiling 600 --save-rules best.rules\n"
                "tilesim tune --game klickety --size 6..12 --symbols 2..4 --strategy random "
                "--target-cleared 10%..30%",
    FLAG_TABLES(target_flags, plan_strategy_flags, flags, resume_flags, plan_seed_flags,
                plan_thread_flags),
    .rule_flags = true,
    .run = run,
};
