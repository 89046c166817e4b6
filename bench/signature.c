/* Prints, for each strategy, one number for a fixed set of games, and fails unless every kernel
 * gives the same. bench/signature.txt pins the baselines': a speed-up must not change them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/bits.h"
#include "engine/klickety/rules.h"
#include "engine/lines/rules.h"
#include "engine/memory.h"
#include "sim/run/interned.h"
#include "sim/run/rule_text.h"
#include "strategies/player.h"

typedef struct {
    const char *game, *preset;
    int width, height;
    uint64_t games; /* of a baseline; another strategy plays one short one, if the grid is
                       `searchable` */
    bool searchable;
} SignatureCase;

static const SignatureCase samples[] = {
    {"lines", "standard", 5, 5, 10, true},       {"lines", "standard", 9, 9, 40, true},
    {"lines", "freemove", 7, 6, 10, true},       {"lines", "lines98", 9, 9, 20, true},
    {"lines", "klines", 9, 9, 10, true},         {"lines", "five-or-more", 12, 11, 6, false},
    {"lines", "standard", 16, 16, 6, false},     {"lines", "five-or-more-large", 20, 15, 3, false},
    {"lines", "standard", 23, 21, 2, false},     {"lines", "standard", 32, 32, 2, false},
    {"klickety", "klickety", 10, 16, 40, false}, {"klickety", "samegame", 15, 15, 40, false},
    {"klickety", "samegame", 7, 6, 20, true},    {"klickety", "ksame", 30, 20, 4, false},
    {"klickety", "codingame", 64, 64, 1, false},
};

/* Rules that few presets have. They get numbers of their own, marked `variants`. */
typedef struct {
    SignatureCase sample;
    RuleValue values[3]; /* those that are not RULE_WIDTH */
    const char *formulas;
} Variant;

static const Variant variants[] = {
    {{"lines", "lines98", 9, 9, 4, false},
     .values = {{LINES_SPAWN_EXTRA, 37}, {LINES_SCORE_BY, SCORE_BY_LINE}}},
    {{"lines", "lines98", 9, 9, 4, false},
     .values = {{LINES_PREVIEW_TAKEN, TAKEN_SKIP}, {LINES_MIN_EMPTY, 4}}},
    {{"lines", "lines98", 7, 7, 4, true},
     .values = {{LINES_PREVIEW_TAKEN, TAKEN_SOURCE}, {LINES_SHORT_ROUND, SHORT_ROUND_END}}},
    {{"lines", "standard", 6, 6, 4, true},
     .values = {{LINES_SPAWN_CHECK, CHECK_NEVER}, {LINES_EXTRA_MOVE, EXTRA_MOVE_NO}}},
    {{"lines", "standard", 12, 6, 2, false},
     .values = {{LINES_SPAWN_CHECK, CHECK_NEVER},
                {LINES_MOVE_CHECK, MOVE_CHECK_GRID},
                {LINES_SCORE_BY, SCORE_BY_SUM}}},
    {{"lines", "standard", 6, 5, 4, true},
     .values = {{LINES_SPAWN_CHECK, CHECK_DRAWN}},
     "spawn=4-turn%7; scoring=m*m+100*spawned"},
    {{"klickety", "samegame", 5, 4, 10, true},
     .values = {{KLICKETY_COLUMNS, COLUMNS_STAY}},
     "end-bonus=50-9*left"},
    {{"klickety", "popstar", 10, 10, 10, false}, .formulas = NULL},
    {{"klickety", "ksame", 4, 3, 10, true}, .formulas = "symbols=1+stage; stage-target=30*stage"},
};

typedef struct {
    Observer observer;
    const Engine *engine;
    uint64_t hash;
} Signer;

static void sign(Signer *signer, int64_t number)
{
    signer->hash = rng_mix(signer->hash + (uint64_t)number + 1);
}

static void sign_cell(Signer *signer, const Position *position, Cell cell)
{
    Spot spot = signer->engine->spot(position, cell);
    sign(signer, spot.row * MAX_SIDE + spot.col);
}

static void see(Observer *self, const Position *position, const Event *event)
{
    Signer *signer = (Signer *)(void *)self;
    if (event->kind == EVENT_MOVE || event->kind == EVENT_REMOVE)
        sign_cell(signer, position, event->move.from);
    if (event->kind == EVENT_MOVE || event->kind == EVENT_SPAWN)
        sign_cell(signer, position, event->move.to);
}

/* Each game is played twice: watched, and on the fast path; one of them without PDEP and PEXT. */
static uint64_t sign_games(const Combination *combination, uint64_t games)
{
    Error error;
    Signer signer = {{see}, combination->kernel->engine, 0};
    Player *player = player_open(combination, 0, NULL, &error);
    for (uint64_t i = 0; player && i < 2 * games; i++) {
        bits_bmi2_is_slow = (i + i / 2) % 2;
        Outcome outcome = player_play_game(player, 1, i / 2, NULL, i % 2 ? NULL : &signer.observer);
        const int64_t numbers[] = {outcome.turns, (int64_t)outcome.moves, outcome.score,
                                   outcome.left, outcome.end};
        for (size_t j = 0; j < COUNT_OF(numbers); j++)
            sign(&signer, numbers[j]);
    }
    player_close(player);
    return signer.hash;
}

static bool sign_variant(const Variant *variant, const Game *game, const Strategy *strategy,
                         bool baseline, Signer *total)
{
    const SignatureCase *sample = &variant->sample;
    if (strcmp(sample->game, game->name) != 0 || !(baseline || sample->searchable))
        return true;
    Error error;
    const Preset *preset = intern_built_in(game, game_preset(game, sample->preset));
    StrategySpec spec = strategy_spec_of(strategy);
    /* A search spends its budget anew on each stage, which is slow under emulation. */
    int nodes = parse_param_index(strategy->params, "nodes");
    if (nodes >= 0 && variant->formulas)
        spec.settings.number[nodes] = 20000;
    Combination combination = {rules_from_preset(game, preset), NULL, &spec, baseline ? 200 : 12};
    combination.rules.value[RULE_WIDTH] = sample->width;
    combination.rules.value[RULE_HEIGHT] = sample->height;
    for (size_t i = 0; i < COUNT_OF(variant->values) && variant->values[i].rule; i++)
        combination.rules.value[variant->values[i].rule] = variant->values[i].value;
    if ((variant->formulas &&
         !rules_read_formulas(&combination.rules, variant->formulas, &error)) ||
        !rules_complete(&combination.rules, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return false;
    }
    bool same = true;
    uint64_t first = 0;
    for (combination.kernel = registry_kernels; combination.kernel->game; combination.kernel++) {
        const Engine *engine = combination.kernel->engine;
        if (combination.kernel->game != game || !registry_runs_here(combination.kernel) ||
            !engine->fits(&combination.rules))
            continue;
        uint64_t hash = sign_games(&combination, baseline ? sample->games : 1);
        first = first ? first : hash;
        if (hash != first)
            fprintf(stderr, "%s plays %s at %dx%d differently on %s\n", strategy->name,
                    sample->preset, sample->width, sample->height, engine->name);
        same &= hash == first;
    }
    sign(total, (int64_t)first);
    return same;
}

static bool print_signatures(bool all, bool of_variants)
{
    bool same = true;
    size_t count = of_variants ? COUNT_OF(variants) : COUNT_OF(samples);
    for (const Game *const *game = registry_games; *game; game++)
        for (const Strategy *const *strategy = registry_strategies(*game); *strategy; strategy++) {
            bool baseline = strstr((*game)->baselines, (*strategy)->name) != NULL;
            if (!baseline && !all)
                continue;
            Signer total = {.hash = 0};
            for (size_t i = 0; i < count; i++) {
                Variant variant = of_variants ? variants[i] : (Variant){.sample = samples[i]};
                same &= sign_variant(&variant, *game, *strategy, baseline, &total);
            }
            printf("%s %s %s%016" PRIx64 "\n", (*game)->name, (*strategy)->name,
                   of_variants ? "variants " : "", total.hash);
        }
    return same;
}

int main(int argc, char **argv)
{
    bool all = argc > 1 && strcmp(argv[1], "--all") == 0;
    bool same = print_signatures(all, false);
    return !(print_signatures(all, true) && same);
}
