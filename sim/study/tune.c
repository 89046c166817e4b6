#include "sim/study/tune.h"

#include <stdlib.h>

#include "sim/study/tune_sample.h"

/* Lists the candidates that stand so against the target and the ceiling, and counts them. */
static size_t list_those(Shortlist *list, const Search *search, TargetFit fit, TargetFit ceiling)
{
    list->count = 0;
    for (Candidate *one = search->all.item; one < search->all.item + search->all.count; one++)
        if (one->fit == fit && one->under_ceiling == ceiling)
            shortlist_add(list, one);
    return list->count;
}

static bool find_winners(Ranking *ranking, Search *search, Error *error)
{
    Shortlist *list = &ranking->shown;
    while (list_those(list, search, FIT_OPEN, FIT_OPEN))
        if (!search_race(search, list, error))
            return false;
    size_t raced = list_those(list, search, FIT_IN, FIT_OPEN);
    if (!search_confirm(search, list, error))
        return false;
    size_t confirmed = list_those(list, search, FIT_IN, FIT_OPEN);
    ranking->unconfirmed = raced - confirmed;
    if (!search->has_ceiling)
        return true;
    while (list_those(list, search, FIT_IN, FIT_OPEN))
        if (!search_race_ceiling(search, list, error))
            return false;
    ranking->over_ceiling = confirmed - list_those(list, search, FIT_IN, FIT_IN);
    return true;
}

/* The most skill first; then the least luck, and the rules and parameters. */
static int by_rank(const void *left, const void *right)
{
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    int order = compare_numbers(-a->skill, -b->skill);
    order = order ? order : compare_numbers(a->luck, b->luck);
    for (int rule = 0; rule < MAX_RULES && !order; rule++)
        order = compare_numbers(candidate_rules(a)->value[rule], candidate_rules(b)->value[rule]);
    return order ? order : compare_numbers((double)a->number, (double)b->number);
}

bool ranking_find(Ranking *ranking, Search *search, Error *error)
{
    Shortlist *shown = &ranking->shown;
    if (!search_start(search, error) || !find_winners(ranking, search, error))
        return false;
    ranking->hit = shown->count > 0;
    for (size_t i = 0; !ranking->hit && i < search->all.count; i++)
        shortlist_add(shown, &search->all.item[i]);
    if (!ranking->hit)
        return search_nearest(search, shown, NEAREST, error);
    if (search->stronger && !search_measure_skill(search, shown, 1, error))
        return false;
    qsort((void *)shown->item, shown->count, sizeof(Candidate *), by_rank);
    return true;
}
