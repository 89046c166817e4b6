#include "sim/run/adviser.h"

#include <stdlib.h>
#include <string.h>

#include "engine/memory.h"

Adviser *adviser_new(const char *text, const Plan *plan, const Combination *combination,
                     Error *error)
{
    Plan built_in = {.game = combination->rules.game};
    Adviser *adviser = memory_new(1, sizeof *adviser);
    *adviser = (Adviser){memory_printf("%s", text), .combination = *combination};
    bool ok = plan_parse_strategies(plan ? plan : &built_in, &adviser->named, text, error) &&
              (adviser->named.count == 1 ||
               FAIL(error, "advice comes from one strategy, and '%.80s' names %zu", text,
                    adviser->named.count));
    uint64_t hash;
    adviser->combination.spec = adviser->named.item;
    if (ok && combination_check(&adviser->combination, &hash, error))
        return adviser;
    adviser_close(adviser);
    return NULL;
}

bool adviser_open(Adviser *adviser, int worker, const atomic_int *halt, Error *error)
{
    if (!adviser->player)
        adviser->player = player_open(&adviser->combination, worker, halt, error);
    if (!adviser->player)
        return false;
    adviser->player->context.halt = halt;
    adviser->player->engine->watch((Grid *)adviser->player->setup.grid, halt);
    return true;
}

void adviser_close(Adviser *adviser)
{
    for (Adviser *next; adviser; adviser = next) {
        next = adviser->next;
        adviser_leave(adviser);
        player_close(adviser->player);
        strategy_list_free(&adviser->named);
        free(adviser->text);
        free(adviser);
    }
}

void adviser_deal(Adviser *adviser, uint64_t seed, uint64_t index, const int8_t *board)
{
    adviser_leave(adviser);
    player_begin(adviser->player, seed, index, board, NULL);
    adviser->in_game = true;
}

void adviser_join(Adviser *adviser, const Position *position)
{
    Player *player = adviser->player;
    memcpy(player->position, position, player->engine->position_size);
    if (!adviser->in_game && player->strategy->begin)
        player->strategy->begin(player->position, &player->context);
    adviser->in_game = true;
}

Move adviser_ask(Adviser *adviser, const Position *position)
{
    adviser_join(adviser, position);
    return player_choose(adviser->player);
}

void adviser_leave(Adviser *adviser)
{
    if (adviser && adviser->in_game) {
        player_finish(adviser->player);
        adviser->in_game = false;
    }
}

Adviser *adviser_take(Adviser **cache, const char *text)
{
    while (*cache && strcmp((*cache)->text, text) != 0)
        cache = &(*cache)->next;
    Adviser *adviser = *cache;
    if (adviser) {
        *cache = adviser->next;
        adviser->next = NULL;
    }
    return adviser;
}

void adviser_put(Adviser **cache, Adviser *adviser, int most)
{
    adviser->next = *cache;
    *cache = adviser;
    for (; *cache && most > 0; most--)
        cache = &(*cache)->next;
    adviser_close(*cache);
    *cache = NULL;
}
