/* Beam search in layers by the number of cells left. Every way to a position ends in the same
 * layer, so all duplicates merge, and the network only ever compares like with like. */
#include <math.h>
#include <stdlib.h>

#include "engine/memory.h"
#include "strategies/klickety/solver/node.h"

enum {
    HINT_BITS = 14,
    HINT_LAYERS = 8,
    ENDGAME = 30,         /* cells */
    SMALL_MEMO_BITS = 11, /* for narrow searches, so that it stays in the cache */
    BROOD = 16, /* moves that are made together, so that their memory is fetched side by side */
    NO_PARENT = 0,
};

/* How an expanded position was reached. */
typedef struct {
    uint32_t parent;
    Cell cell;
} Step;
_Static_assert(sizeof(Step) == STEP_BYTES, "the solver counts on it");

/* What a move did to the value when it was last tried among the same four columns. */
typedef struct {
    uint32_t key : 24, count : 8;
    float gain;
} Hint;

struct Beam {
    Judge judge;
    Node node;   /* being expanded */
    uint32_t id; /* its place in `steps` */
    float value, penalty;
    Hint hints[1 << HINT_BITS];
    Layer layers[BITS + 1];
    uint32_t first_id[BITS + 1]; /* of each layer that has been expanded */
    Sieve sieve;
    Step *steps;
    size_t step_count, step_room;
    Cells *recent[RECENT_LAYERS];
    size_t recent_room[RECENT_LAYERS];
    Search *search;
    const Grid *grid;
    int64_t to_beat;  /* counted from the root */
    Journal *journal; /* NULL unless it is following the network */
    Cell favourite;
};

static Beam *beam_open(void)
{
    Beam *beam = memory_new(1, sizeof *beam);
    for (int col = 0; col < SIDE; col++)
        beam->judge.places[col] = rng_mix((uint64_t)col + 1) | 1;
    beam->judge.memo = memory_new_table(sizeof(Units) << MEMO_BITS);
    return beam;
}

static void beam_close(Beam *beam)
{
    for (int i = 0; i < RECENT_LAYERS; i++)
        free(beam->recent[i]);
    sieve_free(&beam->sieve);
    free(beam->steps);
    free(beam->judge.memo);
    free(beam);
}

static void move_to(Position *copy, const Position *position, const Grid *grid)
{
    *copy = *position;
    copy->grid = grid;
}

/* Writes the moves from the root to an expanded position, and returns their number. */
static int trace(const Beam *beam, uint32_t id, int16_t *cells)
{
    int length = 0;
    for (uint32_t at = id; beam->steps[at].parent != NO_PARENT; at = beam->steps[at].parent)
        length++;
    for (int i = length - 1; i >= 0; i--, id = beam->steps[id].parent)
        cells[i] = (int16_t)beam->steps[id].cell;
    return length;
}

/* The tiles of a candidate of layer `left`. */
static void rebuild(const Beam *beam, const Candidate *candidate, int left, Tiles *tiles)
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
        int16_t cells[BITS];
        for (int i = 0, length = trace(beam, candidate->parent, cells); i < length; i++)
            tiles_play(tiles, planes, cells[i]);
    }
    tiles_play(tiles, planes, candidate->cell);
}

static __attribute__((noinline)) void finish_game(Beam *beam, const Child *child)
{
    Search *search = beam->search;
    int64_t score =
        child->score + grid_closing_points(beam->grid, &child->tiles, child->census.left);
    if (score <= beam->to_beat)
        return;
    beam->to_beat = score;
    search->best.score = search->root->outcome.score + score;
    search->best.left = child->census.left;
    search->best.length = trace(beam, beam->id, search->best.cell);
    search->best.cell[search->best.length++] = (int16_t)child->cell;
}

/* Remembers the best move of the node, for beam_follow. */
static __attribute__((noinline)) void weigh_move(Beam *beam, const Child *child, float estimate)
{
    Journal *journal = beam->journal;
    Visit *best = &journal->visits[journal->count];
    int left = child->census.left;
    if (child->over)
        estimate = (float)grid_closing_points(beam->grid, &child->tiles, left) +
                   journal->endings[at_most(left, ENDINGS - 1)];
    if ((float)child->score + estimate > best->points + best->estimate) {
        *best = (Visit){(float)child->score, estimate};
        beam->favourite = child->cell;
    }
}

/* Offers the child to its layer. `key` is that of its hint. */
ALWAYS_INLINE void place_child(Beam *beam, const Child *child, uint64_t key)
{
    float estimate = RARELY(child->over) ? 0 : child_estimate(child, &beam->node, &beam->judge);
    if (beam->journal) {
        weigh_move(beam, child, estimate);
        return;
    }
    if (RARELY(child->over)) {
        finish_game(beam, child);
        return;
    }
    int dream = child->score + klickety_points(&beam->grid->rules, child->census.first) +
                klickety_points(&beam->grid->rules, child->census.second);
    float value = (float)child->score + estimate + beam->search->ambition * (float)dream;
    int count = beam->node.census.left - child->census.left;
    if (child->span <= 3 && count <= 8)
        beam->hints[key >> (64 - HINT_BITS)] =
            (Hint){key >> 24 & 0xffffff, (uint8_t)count, value - beam->value};
    Layer *layer = &beam->layers[child->census.left];
    if (value <= layer->bar)
        return;
    if (RARELY(layer->count == layer->room))
        layer_make_room(layer, &beam->sieve, beam->search->width, beam->search->crowding);
    Candidate *candidate = &layer->items[layer->count++];
    *candidate = child_candidate(child, &beam->node, &beam->judge);
    candidate->value = value;
    candidate->parent = beam->id;
}

/* Drops the heads whose hints show them to be hopeless, and returns how many are left. A hint
 * lasts a few layers, and none is taken near the end of a game, where everything matters. */
ALWAYS_INLINE int sift_heads(const Beam *beam, Cell *heads, uint64_t *keys, int count)
{
    const Node *node = &beam->node;
    Leaders leaders = node->census.leaders;
    int left = node->census.left, hopeful = 0;
    int context = ((left / HINT_LAYERS * 32 + leaders.first) * 32 + leaders.second) * MAX_SIDE;
    bool hinted = !beam->journal && left > ENDGAME;
    for (int i = 0; i < count; i++) {
        int col = heads[i] / SIDE;
        uint64_t key = node->hashes[col + 3] - node->hashes[at_least(col - 1, 0)] +
                       (uint64_t)(context + heads[i] % SIDE) * beam->judge.places[col];
        const Hint *hint = &beam->hints[key >> (64 - HINT_BITS)];
        float bar = beam->layers[at_least(left - hint->count, 0)].bar;
        heads[hopeful] = heads[i];
        keys[hopeful] = key;
        hopeful += !(hinted & (hint->key == (key >> 24 & 0xffffff)) &
                     (beam->value - beam->penalty + hint->gain < bar));
    }
    return hopeful;
}

/* Tries the moves of the node, which has been surveyed. */
static void expand(Beam *beam)
{
    const Grid *grid = beam->grid;
    Node *node = &beam->node;
    Cells untried = links_heads(&node->links, grid->least);
    Cell heads[BITS];
    uint64_t keys[BITS], brood_keys[BROOD];
    Child brood[BROOD];
    int count = cells_list(&untried, heads);
    beam->search->nodes += (uint64_t)count;
    count = sift_heads(beam, heads, keys, count);
    for (int i = 0, round = 0; i < count; round++) {
        int made = 0;
        for (; i < count && made < BROOD; i++) {
            if (!cells_has(&untried, heads[i]))
                continue;
            Cells group = links_group(&node->links, heads[i]);
            untried = cells_without(untried, group);
            int size = cells_count(&group);
            int symbol = tiles_symbol(&node->tiles, grid->planes, heads[i]);
            if (size < grid->least || node_ceiling(node, grid, symbol, size) <= beam->to_beat)
                continue;
            brood[made].cell = heads[i];
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): sift_heads has set it */
            brood_keys[made] = keys[i];
            child_make(&brood[made++], node, &beam->judge, &group, symbol, size);
        }
        if (round == 0)
            node_pool(node, &beam->judge);
        for (int child = 0; child < made; child++)
            place_child(beam, &brood[child], brood_keys[child]);
    }
}

static bool must_stop(const Search *search, bool look_at_clock)
{
    return search->nodes >= search->most_nodes ||
           atomic_load_explicit(search->halt, memory_order_relaxed) ||
           (look_at_clock && search_clock() >= search->deadline);
}

/* Out of budget: ends the node's game quickly, in case that beats the best. */
static void bail_out(Beam *beam)
{
    Search *search = beam->search;
    const Node *node = &beam->node;
    Position position = {
        {.score = search->root->outcome.score + node->score, .left = node->census.left},
        beam->grid,
        node->links,
        node->tiles};
    Line line;
    line.length = trace(beam, beam->id, line.cell);
    for (Rng rng = {0}; position.outcome.end == END_NONE;) {
        Cells group;
        int count = position_tabu_group(&position, node->census.leaders.first, &rng, &group);
        line.cell[line.length++] = (int16_t)cells_first(&group);
        position_remove(&position, &group, count);
    }
    line.score = position.outcome.score;
    line.left = position.outcome.left;
    if (line.score > search->root->outcome.score + beam->to_beat)
        search->best = line;
}

/* Returns false when the search must stop. */
static bool expand_layer(Beam *beam, int left)
{
    Search *search = beam->search;
    Layer *layer = &beam->layers[left];
    Node *node = &beam->node;
    size_t planes = (size_t)beam->grid->planes, ring = (size_t)left % RECENT_LAYERS;
    layer_trim(layer, &beam->sieve, search->width, search->crowding);
    search->complete &= layer->bar == -INFINITY;
    beam->first_id[left] = (uint32_t)beam->step_count;
    size_t count = (size_t)layer->count;
    if (count * planes > beam->recent_room[ring]) {
        free(beam->recent[ring]);
        beam->recent_room[ring] = count * planes;
        beam->recent[ring] = memory_new(count * planes, sizeof(Cells));
    }
    beam->steps =
        memory_grow(beam->steps, &beam->step_room, beam->step_count + count, sizeof(Step));
    for (size_t i = 0; i < count; i++) {
        const Candidate *candidate = &layer->items[i];
        rebuild(beam, candidate, left, &node->tiles);
        EACH_PLANE (p, beam->grid->planes)
            beam->recent[ring][i * planes + (size_t)p] = node->tiles.plane[p];
        beam->id = (uint32_t)beam->step_count++;
        beam->steps[beam->id] = (Step){candidate->parent, candidate->cell};
        node->score = candidate->score;
        beam->value = candidate->value;
        beam->penalty = candidate->penalty;
        node_survey(node, &beam->judge, left);
        if (search->nodes > 0 && must_stop(search, i % 16 == 0)) {
            bail_out(beam);
            return false;
        }
        expand(beam);
    }
    return true;
}

static void beam_begin(Beam *beam, Search *search, Journal *journal)
{
    beam->search = search;
    beam->journal = journal;
    beam->grid = beam->judge.grid = search->root->grid;
    beam->judge.network = search->network;
    int width = floor_width(cells_floor(&search->root->links.occupied));
    for (int col = 0; col < width; col++)
        beam->judge.thirds[col] = col * FAMILIES / width * FAMILY_BITS;
    beam->node.favour = search->favour;
    beam->judge.era++;
    beam->judge.memo_bits = journal || search->width < 32 ? SMALL_MEMO_BITS : MEMO_BITS;
}

static void beam_follow(Beam *beam, Search *search, Journal *journal)
{
    Node *node = &beam->node;
    beam_begin(beam, search, journal);
    beam->to_beat = INT64_MIN;
    Position position = *search->root;
    for (journal->count = 0; position.outcome.end == END_NONE; journal->count++) {
        node->tiles = position.tiles;
        node->score = 0;
        memcpy(journal->tiles + (size_t)journal->count * sizeof(Tiles), &node->tiles,
               sizeof(Tiles));
        journal->visits[journal->count] = (Visit){0, -INFINITY};
        node_survey(node, &beam->judge, position.outcome.left);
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
    beam->step_count = NO_PARENT + 1;
    memset(beam->hints, 0, sizeof beam->hints);
    for (int left = 0; left <= cells; left++)
        beam->layers[left] = (Layer){.bar = -INFINITY};
    layer_make_room(&beam->layers[cells], &beam->sieve, 1, 0);
    beam->layers[cells].items[beam->layers[cells].count++] = (Candidate){.parent = NO_PARENT};
    search->best.length = 0;
    search->nodes = 0;
    search->complete = true;
    bool going = true;
    for (int left = cells; left > 0; left--) {
        going = going && expand_layer(beam, left);
        free(beam->layers[left].items);
        if (search->tick)
            search->tick(search);
        if (left == cells) /* The root has no value to take gains from. */
            memset(beam->hints, 0, sizeof beam->hints);
    }
    search->complete &= going;
}

const Searcher IN_KERNEL(searcher) = {
    sizeof(Tiles), beam_open, beam_close, move_to, beam_search, beam_follow, IN_KERNEL(learn),
};
