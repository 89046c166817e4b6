/* Beam search in layers by the number of cells left. Every way to a position ends in the same
 * layer, so all duplicates merge, and the network only ever compares like with like. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/klickety/solver/expand.h"

enum { SMALL_CACHE_BITS = 11 }; /* for narrow searches, so that it stays in the cache */

static Beam *beam_open(Error *error)
{
    Beam *beam = memory_try(1, sizeof *beam, error);
    Units *cache = beam ? memory_try_table(sizeof(Units) << CACHE_BITS, error) : NULL;
    if (!cache) {
        free(beam);
        return NULL;
    }
    for (int col = 0; col < SIDE; col++)
        beam->inference.places[col] = rng_mix((uint64_t)col + 1) | 1;
    beam->inference.cache = cache;
    return beam;
}

static void beam_close(Beam *beam)
{
    for (int i = 0; i < RECENT_LAYERS; i++)
        free(beam->recent[i]);
    trim_buffers_free(&beam->buffers);
    free(beam->steps);
    free(beam->track.sets);
    free(beam->inference.cache);
    free(beam);
}

static void move_to(Position *copy, const Position *position, const Grid *grid)
{
    *copy = *position;
    copy->grid = grid;
}

/* The tiles of a candidate of layer `left`. */
static void rebuild(Beam *beam, const BeamEntry *candidate, int left, Tiles *tiles)
{
    const Position *root = beam->search->root;
    int planes = beam->grid->planes, layer = left + 1;
    int oldest = at_most(left + RECENT_LAYERS - 1, root->outcome.left);
    while (layer <= oldest && candidate->parent < beam->first_id[layer])
        layer++;
    if (layer <= oldest) {
        size_t place = (size_t)(candidate->parent - beam->first_id[layer]) * (size_t)planes;
        EACH_PLANE (p, planes)
            tiles->plane[p] = beam->recent[layer % RECENT_LAYERS][place + (size_t)p];
    } else {
        *tiles = root->tiles;
        if (candidate->parent == NO_PARENT)
            return;
        int16_t *cells = beam->path;
        for (int i = 0, length = trace(beam, candidate->parent, cells); i < length; i++)
            grid_play(beam->grid, tiles, cells[i]);
    }
    grid_play(beam->grid, tiles, candidate->cell);
}

static bool must_stop(const Search *search, bool look_at_clock)
{
    return search->nodes >= search->most_nodes ||
           atomic_load_explicit(search->halt, memory_order_relaxed) ||
           (look_at_clock && search_clock() >= search->deadline);
}

/* Out of budget: ends the node's game quickly, in case that beats the best. */
static void finish_by_playout(Beam *beam)
{
    Search *search = beam->search;
    const Node *node = &beam->node;
    Position position = {
        {.score = search->root->outcome.score + node->score, .left = node->global.left},
        beam->grid,
        node->links,
        node->tiles};
    MoveSequence *line = &beam->playout;
    line->length = trace(beam, beam->id, line->cell);
    for (Rng rng = {0}; position.outcome.end == END_NONE;) {
        Cells group;
        int count = position_tabu_group(&position, node->global.leaders.first, &rng, &group);
        line->cell[line->length++] = (int16_t)cells_first(&group);
        position_remove(&position, &group, count);
    }
    line->score = position.outcome.score;
    line->left = position.outcome.left;
    if (search_objective(search, line->score, line->left) >
        search->root->outcome.score + beam->to_beat)
        search->best = *line;
}

/* Trims a layer, and makes room for what is kept of its positions. */
static bool close_layer(Beam *beam, int left)
{
    Search *search = beam->search;
    Layer *layer = &beam->layers[left];
    if (!layer_trim(layer, &beam->buffers, beam->width, search->crowding, &search->error))
        return false;
    size_t count = (size_t)layer->count, sets = count * (size_t)beam->grid->planes;
    size_t ring = (size_t)left % RECENT_LAYERS;
    if (sets > beam->recent_room[ring]) {
        free(beam->recent[ring]);
        beam->recent_room[ring] = 0;
        if (!(beam->recent[ring] = memory_try(sets, sizeof(Cells), &search->error)))
            return false;
        beam->recent_room[ring] = sets;
    }
    Step *steps = memory_try_grow(beam->steps, &beam->step_room, beam->step_count + count,
                                  sizeof(Step), &search->error);
    beam->steps = steps ? steps : beam->steps;
    return steps != NULL;
}

/* Returns false when the search must stop. */
static bool expand_layer(Beam *beam, int left)
{
    Search *search = beam->search;
    Layer *layer = &beam->layers[left];
    Node *node = &beam->node;
    size_t planes = (size_t)beam->grid->planes, ring = (size_t)left % RECENT_LAYERS;
    if (search->guide && left <= search->guide->until + 4) /* Most moves take up to four. */
        beam->width = search->guide->final_width;
    search->failed = search->failed || !close_layer(beam, left);
    search->complete &= layer->bar == -INFINITY;
    beam->first_id[left] = (uint32_t)beam->step_count;
    for (size_t i = 0; i < (size_t)layer->count && !search->failed; i++) {
        const BeamEntry *candidate = &layer->items[i];
        rebuild(beam, candidate, left, &node->tiles);
        EACH_PLANE (p, beam->grid->planes)
            beam->recent[ring][i * planes + (size_t)p] = node->tiles.plane[p];
        beam->id = (uint32_t)beam->step_count++;
        beam->steps[beam->id] = (Step){candidate->parent, candidate->cell};
        enter_node(beam, candidate, left);
        if (search->nodes > 0 && must_stop(search, i % 16 == 0)) {
            finish_by_playout(beam);
            return false;
        }
        expand(beam);
    }
    return !search->failed;
}

static void beam_begin(Beam *beam, Search *search, Trajectory *trajectory)
{
    beam->search = search;
    beam->trajectory = trajectory;
    beam->grid = beam->inference.grid = search->root->grid;
    beam->inference.network = search->network;
    int width = floor_width(cells_floor(&search->root->links.occupied));
    for (int col = 0; col < width; col++)
        beam->inference.thirds[col] = col * FAMILIES / width * FAMILY_BITS;
    beam->node.favour = search->favour;
    /* The steps of a local search share most of their columns, and the network stays the same. */
    bool alone = !search->guide && !search->keeps_hints;
    beam->inference.generation += alone;
    beam->inference.cache_bits =
        trajectory || (alone && search->width < 32) ? SMALL_CACHE_BITS : CACHE_BITS;
}

static void beam_follow(Beam *beam, Search *search, Trajectory *trajectory)
{
    Node *node = &beam->node;
    beam_begin(beam, search, trajectory);
    beam->to_beat = INT64_MIN;
    beam->hinted = beam->guided = false;
    Position position = *search->root;
    for (trajectory->count = 0; position.outcome.end == END_NONE; trajectory->count++) {
        node->tiles = position.tiles;
        node->score = 0;
        memcpy(trajectory->tiles + (size_t)trajectory->count * sizeof(Tiles), &node->tiles,
               sizeof(Tiles));
        trajectory->transitions[trajectory->count] = (Transition){0, -INFINITY};
        node_prepare(node, &beam->inference, position.outcome.left);
        expand(beam);
        Cells group = links_group(&position.links, beam->favourite);
        position_remove(&position, &group, cells_count(&group));
    }
}

static void beam_search(Beam *beam, Search *search)
{
    const Position *root = search->root;
    int cells = root->outcome.left;
    beam_begin(beam, search, NULL);
    beam->to_beat = search->to_beat - root->outcome.score;
    beam->step_count = ROOT;
    beam->width = search->width;
    if (!search->keeps_hints)
        memset(&beam->hints, 0, sizeof beam->hints);
    for (int left = 0; left <= cells; left++)
        beam->layers[left] = (Layer){.bar = -INFINITY};
    Layer *first = &beam->layers[cells];
    search->failed =
        !layer_make_room(first, &beam->buffers, 1, 0, &search->error) ||
        (search->guide && !track_lay(&beam->track, root, search->guide, &search->error));
    if (!search->failed)
        first->items[first->count++] = (BeamEntry){.parent = NO_PARENT};
    search->best.length = 0;
    search->nodes = 0;
    search->complete = !search->guide;
    bool going = true;
    for (int left = cells; left > 0; left--) {
        going = going && expand_layer(beam, left);
        free(beam->layers[left].items);
        if (search->tick)
            search->tick(search);
    }
    search->complete &= going;
    search->stopped = !going;
}

const Searcher IN_KERNEL(searcher) = {
    sizeof(Tiles), beam_open, beam_close, move_to, beam_search, beam_follow, IN_KERNEL(learn),
};
