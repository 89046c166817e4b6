#include "engine/path.h"

#include <string.h>

enum { SIDES = 4 };
static const Spot steps[SIDES] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

static Spot beside(Spot spot, int side)
{
    return (Spot){spot.row + steps[side].row, spot.col + steps[side].col};
}

/* The spot's place in the board, or -1 off the grid. */
static int place(Spot spot, int width, int height)
{
    bool inside = spot.row >= 0 && spot.row < height && spot.col >= 0 && spot.col < width;
    return inside ? spot.row * width + spot.col : -1;
}

int path_find(const int8_t *board, int width, int height, Spot from, Spot to, Spot *path)
{
    int start = place(from, width, height), goal = place(to, width, height);
    if (start < 0 || goal < 0 || board[goal] != EMPTY)
        return 0;
    /* Searched from the goal: how many cells the rest of the walk has, or 0 when not reached. */
    int16_t rest[MAX_CELLS];
    memset(rest, 0, (size_t)(width * height) * sizeof *rest);
    rest[goal] = 1;
    Spot *queue = path;
    queue[0] = to;
    for (int head = 0, tail = 1; head < tail && !rest[start]; head++)
        for (int side = 0; side < SIDES; side++) {
            Spot next = beside(queue[head], side);
            int at = place(next, width, height);
            if (at < 0 || rest[at] || (board[at] != EMPTY && at != start))
                continue;
            rest[at] = (int16_t)(rest[place(queue[head], width, height)] + 1);
            queue[tail++] = next;
        }
    int length = rest[start];
    path[0] = from;
    for (int i = 1, side = 0; i < length;) {
        Spot next = beside(path[i - 1], side);
        int at = place(next, width, height);
        if (at >= 0 && rest[at] == length - i)
            path[i++] = next;
        else
            side = (side + 1) % SIDES;
    }
    return length;
}
