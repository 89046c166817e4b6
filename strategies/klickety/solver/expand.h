/* Tries the moves of one position of a beam, and offers the positions that they make to the layers
 * to come. */
#pragma once

#include "strategies/klickety/solver/hints.h"
#include "strategies/klickety/solver/track.h"

enum {
    ENDGAME = 30,     /* cells: from here everything matters, and hints are not taken */
    CHILD_BATCH = 16, /* moves made together, so that their memory is fetched side by side */
    NO_PARENT = 0,
    ROOT = 1,
    TRACK_PLACE = FAMILIES - 1, /* the family in which a guided candidate has its place */
};

/* How an expanded position was reached. */
typedef struct {
    uint32_t parent;
    Cell cell;
} Step;
_Static_assert(sizeof(Step) == STEP_BYTES, "the solver counts on it");

/* A move that has been made and waits to be valued. */
typedef struct {
    Child child;
    uint64_t hint_key;
    Deviation deviation; /* if the child is guided */
} Offer;

struct Beam {
    Inference inference;
    Hints hints;
    Track track;
    int width; /* of the layers to come */

    Node node;      /* being expanded */
    uint32_t id;    /* its place in `steps` */
    float value;    /* with nothing taken off for straying from the guide */
    float priority; /* in its layer */
    float slack;    /* how much of that a move may lose and still be worth making */
    bool hinted, has_families;
    bool guided; /* then `deviation` is the node's */
    Deviation deviation;

    Layer layers[BITS + 1];
    uint32_t first_id[BITS + 1]; /* of each layer that has been expanded */
    TrimBuffers buffers;
    Step *steps;
    size_t step_count, step_room;
    Cells *recent[RECENT_LAYERS];
    size_t recent_room[RECENT_LAYERS];
    Search *search;
    const Grid *grid;
    int64_t to_beat;        /* counted from the root */
    Trajectory *trajectory; /* NULL unless it is following the network */
    Cell favourite;
    /* Scratch space, too large for a thread's stack. */
    Cell all_heads[BITS + LIST_SLACK], heads[BITS];
    uint64_t head_keys[BITS];
    float head_gains[BITS];
    Offer offers[CHILD_BATCH];
    MoveSequence playout;
    int16_t path[BITS];
};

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

NEVER_INLINE void finish_game(Beam *beam, const Child *child)
{
    Search *search = beam->search;
    int64_t score =
        child->score + grid_closing_points(beam->grid, &child->tiles, child->global.left);
    int64_t objective = search_objective(search, score, child->global.left);
    if (objective <= beam->to_beat)
        return;
    beam->to_beat = objective;
    search->best.score = search->root->outcome.score + score;
    search->best.left = child->global.left;
    search->best.length = trace(beam, beam->id, search->best.cell);
    search->best.cell[search->best.length++] = (int16_t)child->cell;
}

/* Remembers the best move of the node, for beam_follow. */
NEVER_INLINE void note_best_move(Beam *beam, const Child *child, float estimate)
{
    Trajectory *trajectory = beam->trajectory;
    Transition *best = &trajectory->transitions[trajectory->count];
    int left = child->global.left;
    if (child->over)
        estimate = (float)grid_closing_points(beam->grid, &child->tiles, left) +
                   trajectory->endings[at_most(left, ENDINGS - 1)];
    if ((float)child->score + estimate > best->points + best->estimate) {
        *best = (Transition){(float)child->score, estimate};
        beam->favourite = child->cell;
    }
}

NEVER_INLINE bool make_room(Beam *beam, Layer *layer)
{
    Search *search = beam->search;
    search->failed = search->failed || !layer_make_room(layer, &beam->buffers, beam->width,
                                                        search->crowding, &search->error);
    return !search->failed;
}

/* Offers the child to its layer. */
ALWAYS_INLINE void place_child(Beam *beam, const Offer *offer)
{
    const Child *child = &offer->child;
    float estimate = RARELY(child->over) ? 0 : child_estimate(child, &beam->node, &beam->inference);
    if (beam->trajectory) {
        note_best_move(beam, child, estimate);
        return;
    }
    if (RARELY(child->over)) {
        finish_game(beam, child);
        return;
    }
    const Search *search = beam->search;
    int ideal = child->score + beam->grid->points[child->global.first] +
                beam->grid->points[child->global.second];
    float value = (float)child->score + estimate + search->optimism * (float)ideal;
    if (beam->id != ROOT) /* which has no value */
        hint_note(&beam->hints, offer->hint_key, &beam->node, child, value - beam->value);
    bool guided = beam->guided && child->global.left > search->guide->until;
    if (guided)
        value -= search->guide->penalty * (float)bits_count(offer->deviation.astray);
    Layer *layer = &beam->layers[child->global.left];
    if (value <= layer->bar)
        return;
    if (RARELY(layer->count == layer->room) && !make_room(beam, layer))
        return;
    BeamEntry *candidate = &layer->items[layer->count++];
    *candidate = (BeamEntry){.hash = child_hash(child, &beam->node, &beam->inference),
                             .value = value,
                             .score = child->score,
                             .parent = beam->id,
                             .cell = (uint16_t)child->cell};
    if (guided) {
        /* The bottom rows are mostly the guide's, so other things keep such a beam varied. */
        candidate->family[0] = (uint16_t)(child->global.first * 64 + child->global.second);
        candidate->family[1] = (uint16_t)(offer->deviation.astray * 0x9e3779b97f4a7c15 >> 48);
        candidate->family[TRACK_PLACE] = (uint16_t)offer->deviation.place;
    } else {
        if (!beam->has_families)
            node_find_families(&beam->node, &beam->inference);
        beam->has_families = true;
        child_families(child, &beam->node, &beam->inference, candidate->family);
    }
}

/* Lists the heads that their hints do not show to be hopeless, and returns their number. */
ALWAYS_INLINE int list_hopeful_heads(Beam *beam, const Cells *heads)
{
    int count = cells_list_fast(heads, beam->all_heads), hopeful = 0, left = beam->node.global.left;
    int context = hint_context(&beam->node);
    float priority = beam->hinted ? beam->priority : INFINITY;
    float slack = beam->hinted ? beam->slack : INFINITY;
    beam->search->nodes += (uint64_t)count;
    for (int i = 0; i < count; i++) {
        uint64_t key = hint_key(&beam->node, &beam->inference, context, beam->all_heads[i]);
        Hint hint = hint_find(&beam->hints, key);
        float bar = beam->layers[at_least(left - hint.cells, 0)].bar;
        beam->heads[hopeful] = beam->all_heads[i];
        beam->head_keys[hopeful] = key;
        beam->head_gains[hopeful] = hint.gain;
        hopeful += !((priority + hint.gain < bar) | (hint.gain + slack < 0));
    }
    return hopeful;
}

/* Sets where a child of a guided node is on the track, and says whether it may be there. */
ALWAYS_INLINE bool guide_allows(const Beam *beam, const Child *child, int left,
                                Deviation *deviation)
{
    const Guide *guide = beam->search->guide;
    if (left <= guide->until)
        return true;
    *deviation = track_find(&beam->track, beam->deviation.place, &child->tiles);
    if (deviation->astray)
        return bits_count(deviation->astray) <= guide->most_astray;
    return left >= guide->forbid_below ||
           track_differences(&beam->track, deviation->place, child->tiles.plane);
}

/* Makes the child of the listed head `i`, and takes its group out of `untried`. False if the move
 * is illegal or cannot pay. It would go astray in any column that is not `open`. */
ALWAYS_INLINE bool make_child(Beam *beam, int i, Cells *untried, uint64_t open, Offer *offer)
{
    const Grid *grid = beam->grid;
    Node *node = &beam->node;
    Cell head = beam->heads[i];
    Cells group = links_group(&node->links, head);
    *untried = cells_without(*untried, group);
    int size = cells_count(&group), symbol = tiles_symbol(&node->tiles, grid->planes, head);
    if (size < grid->least || node_ceiling(node, grid, symbol, size) <= beam->to_beat)
        return false;
    if (beam->guided &&
        beam->head_gains[i] + beam->slack <
            beam->search->guide->penalty * (float)bits_count(cells_columns(&group) & ~open))
        return false;
    child_play(&offer->child, node, grid, &group, head);
    if (beam->guided &&
        !guide_allows(beam, &offer->child, node->global.left - size, &offer->deviation))
        return false;
    child_prepare(&offer->child, node, &beam->inference, &group, symbol, size);
    offer->hint_key = beam->head_keys[i];
    return true;
}

/* Makes the node ready for `expand`, from its tiles. */
ALWAYS_INLINE void enter_node(Beam *beam, const BeamEntry *candidate, int left)
{
    const Search *search = beam->search;
    const Guide *guide = search->guide;
    Node *node = &beam->node;
    node->score = candidate->score;
    node_prepare(node, &beam->inference, left);
    beam->has_families = false;
    beam->value = candidate->value;
    beam->priority = candidate->value - candidate->penalty;
    beam->hinted = left > ENDGAME;
    /* The next layers will have about the bar of this one, unless it mixes guided and free. */
    bool mixed = guide && left <= guide->until && left + 2 > guide->until;
    float bar =
        search->prunes_forward && beam->hinted && !mixed ? beam->layers[left].bar : -INFINITY;
    beam->slack = beam->priority - bar - search->crowding * (guide ? 0.6F : 0.2F);
    beam->guided = guide && left > guide->until;
    if (beam->guided) {
        int place = candidate->family[TRACK_PLACE];
        uint64_t astray = track_differences(&beam->track, place, node->tiles.plane);
        beam->deviation = (Deviation){place, astray & beam->track.outside};
        beam->value += guide->penalty * (float)bits_count(beam->deviation.astray);
    }
}

/* Tries the moves of the node, which has been prepared. */
static void expand(Beam *beam)
{
    Node *node = &beam->node;
    Cells untried = links_heads(&node->links, beam->grid->least);
    uint64_t open = UINT64_MAX;
    if (beam->guided) {
        open = track_open_columns(&beam->track, beam->deviation);
        untried = cells_and(untried, groups_in_columns(&node->links, open));
    }
    bool pooled = false;
    for (int i = 0, count = list_hopeful_heads(beam, &untried); i < count;) {
        int made = 0;
        for (; i < count && made < CHILD_BATCH; i++)
            made += cells_has(&untried, beam->heads[i]) &&
                    make_child(beam, i, &untried, open, &beam->offers[made]);
        if (made > 0 && !pooled) {
            node_pool(node, &beam->inference);
            pooled = true;
        }
        for (int child = 0; child < made; child++)
            place_child(beam, &beam->offers[child]);
    }
}
