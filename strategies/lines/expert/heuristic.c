#include "strategies/lines/expert/heuristic.h"

void heuristic_prepare(Heuristic *heuristic, const Rules *rules, bool narrow)
{
    int line = rules->value[LINES_LINE];
    /* From 0 to 4. When spawns flood the grid before a line can be built, it is they that must
     * complete lines: then blockers matter more, and paths less. */
    int pressure = clamp(40 * rules->value[LINES_SPAWN] * line / rules_cells(rules) - 7, 0, 4);
    heuristic->blocker = (int16_t)(3 + 5 * pressure / 4);
    heuristic->stuck = (int16_t)(3 - pressure / 2);
    heuristic->unserved = (int16_t)(4 - pressure / 2);
    heuristic->lacking = (int16_t)(2 - pressure / 2);
    heuristic->every_window = 0.09F + 0.23F * (float)pressure;
    heuristic->free_move = 4 + 1.25F * (float)pressure;
    /* The first steps towards a long line score little, so the path terms shrink with them. */
    int longer = line > 5 ? line - 5 : 0;
    heuristic->path_weight =
        narrow ? 3 : portable_exp(-0.35F * (float)longer) * (float)(4 - pressure) / 4;
    float decay = (0.65F + 0.08F * (float)pressure) * sqrtf(5 / (float)line);
    for (int effort = 0; effort <= MOST_EFFORT; effort++)
        heuristic->chance[effort] = portable_exp(-decay * (float)effort / MOVE_EFFORT);
    heuristic->chance[NO_WINDOW] = 0;
}
