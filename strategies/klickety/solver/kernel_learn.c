/* Gradient descent on the network. No sum here depends on the width of a register, so every kernel
 * learns the same weights. */
#include <math.h>

#include "strategies/klickety/solver/census.h"
#include "strategies/klickety/solver/learner.h"
#include "strategies/klickety/solver/vectors.h"

#define POOL_SCALE ((float)COLUMN_ONE / POOL_ONE)
#define FINE_SCALE ((float)COLUMN_ONE / FINE_ONE)
#define CHAIN_SCALE ((float)CHAIN_ONE / POOL_ONE)

/* How much faster than the head the pattern rows learn. */
#define PATTERN_RATE 5.0F

/* The weight of an estimate that proves too high, where one that proves too low has 1. A search
 * keeps the lucky lines and drops the rest, so it is their worth that the network should know. */
#define DOUBT 0.4F

/* What one position makes of the network. */
typedef struct {
    Patterns patterns[SIDE];
    int width;
    float open[SIDE][COLUMN_UNITS]; /* 1 where the unit is not clipped, else 0 */
    float units[SIDE][COLUMN_UNITS];
    float carried[SIDE + 1][CHAINS]; /* the mass that reaches each column from the left */
    float inputs[INPUTS];
    int census[CENSUS_FAMILIES];
    float hidden[HIDDEN_UNITS];
    Worth worth;
} Pass;

ALWAYS_INLINE void add_times(float *restrict sum, const float *restrict more, float times,
                             int count)
{
    EACH_VECTOR (i, count / INTS)
        ((Floats *)sum)[i] += ((const Floats *)more)[i] * times;
}

static Census census_of(const Grid *grid, const Tiles *tiles, const uint8_t *favour)
{
    int counts[MAX_SYMBOLS + 1] = {0};
    Links links;
    tiles_link(tiles, grid->planes, &links);
    for (int symbol = 0; symbol < grid->symbols; symbol++)
        counts[symbol] = grid_count(grid, tiles, symbol);
    Census census = census_take(grid, counts, favour, cells_count(&links.occupied),
                                bits_count(cells_floor(&links.occupied)));
    census_spine(&census, grid, tiles, &links);
    return census;
}

static void forward_column(const Learner *learner, Pass *restrict pass, int col)
{
    const Patterns *patterns = &pass->patterns[col];
    float sum[COLUMN_UNITS] = {0}, *units = pass->units[col];
    for (int r = 0; r < patterns->count; r++)
        add_times(sum, learner->pattern[patterns->rows[r]], 1, COLUMN_UNITS);
    for (int i = 0; i < 2 * CHAINS; i++)
        sum[MASSES + i] =
            sum[MASSES + i] * FINE_SCALE + (float)patterns->guess[i] * (1.0F / FINE_ONE);
    EACH_VECTOR (i, COLUMN_UNITS / INTS) {
        Floats value = ((Floats *)sum)[i], one = (Floats){0} + 1;
        Floats most = one * (i < GATES / INTS ? (float)patterns->most / COLUMN_ONE : 1);
        Ints over = value >= most, open = (value > 0) & ~over;
        ((Floats *)pass->open[col])[i] = (Floats)(open & (Ints)one);
        ((Floats *)units)[i] = (Floats)((open & (Ints)value) | (over & (Ints)most));
    }
    add_times(pass->inputs, units, POOL_SCALE, POOLED);
    for (int chain = 0; chain < CHAINS; chain++) {
        float mass = units[MASSES + chain], carried = pass->carried[col][chain];
        pass->inputs[POOLED + chain] += mass * (carried + mass / 2) * CHAIN_SCALE;
        pass->carried[col + 1][chain] = carried * units[GATES + chain] + mass;
    }
}

/* As judge_position. */
static float forward(const Learner *learner, const Grid *grid, const Lesson *lesson, Pass *pass)
{
    const Head *head = &learner->weights.head;
    Tiles tiles;
    memcpy(&tiles, lesson->tiles, sizeof tiles);
    Census census = census_of(grid, &tiles, lesson->favour);
    census_rows(&census, 256, pass->census);
    pass->worth = census_worth(&census, 256, &grid->rules);
    pass->width = census.width;
    memset(pass->inputs, 0, sizeof pass->inputs);
    memset(pass->carried[0], 0, sizeof pass->carried[0]);
    for (int col = 0; col < census.width; col++) {
        patterns_of_column(&pass->patterns[col], grid, &tiles, col, census.leaders);
        forward_column(learner, pass, col);
    }
    float sum[HIDDEN_UNITS] = {0}, estimate = pass->worth.base;
    for (int family = 0; family < CENSUS_FAMILIES; family++)
        add_times(sum, head->census[pass->census[family]], 1, HIDDEN_UNITS);
    for (int unit = 0; unit < INPUTS; unit++)
        add_times(sum, head->mix[unit], pass->inputs[unit], HIDDEN_UNITS);
    EACH_VECTOR (i, HIDDEN_UNITS / INTS) {
        Floats value = ((Floats *)sum)[i];
        ((Floats *)pass->hidden)[i] = (Floats)((Ints)value & (value > 0));
    }
    for (int h = 0; h < HIDDEN_UNITS; h++)
        estimate += pass->hidden[h] * (head->output[0][h] * pass->worth.scale[0] +
                                       head->output[1][h] * pass->worth.scale[1] +
                                       head->output[2][h] * pass->worth.scale[2]);
    return estimate;
}

static void backward_columns(Learner *learner, const Pass *pass, const float *by_input)
{
    float square = 0, rate = -learner->rate * PATTERN_RATE;
    float by_unit[COLUMN_UNITS] = {0}, from_right[CHAINS] = {0};
    add_times(by_unit, by_input, POOL_SCALE, POOLED);
    for (int unit = 0; unit < POOLED; unit++)
        square += by_unit[unit] * by_unit[unit] / POOLED;
    for (int col = pass->width - 1; col >= 0; col--) {
        const Patterns *patterns = &pass->patterns[col];
        for (int chain = 0; chain < CHAINS; chain++) {
            float by_chain = by_input[POOLED + chain] * CHAIN_SCALE * FINE_SCALE;
            float mass = pass->units[col][MASSES + chain], from_left = pass->carried[col][chain];
            by_unit[MASSES + chain] = by_chain * (from_left + mass + from_right[chain]) / 2;
            by_unit[GATES + chain] = by_chain * from_left * from_right[chain] / 4;
            from_right[chain] = from_right[chain] * pass->units[col][GATES + chain] + mass;
        }
        float gradient[COLUMN_UNITS];
        for (int unit = 0; unit < COLUMN_UNITS; unit++)
            gradient[unit] = by_unit[unit] * pass->open[col][unit];
        for (int r = 0; r < patterns->count; r++) {
            int row = patterns->rows[r];
            learner->seen[row] += square;
            add_times(learner->pattern[row], gradient, rate / sqrtf(learner->seen[row]),
                      COLUMN_UNITS);
        }
    }
}

/* `by_output` is the gradient of the loss by each output. `mix` is that of the head, transposed. */
static void backward(Learner *learner, const Pass *pass, const float *by_output,
                     float mix[HIDDEN_UNITS][INPUTS])
{
    Head *gradient = &learner->gradient.head;
    float by_hidden[HIDDEN_UNITS] = {0}, by_input[INPUTS] = {0};
    for (int o = 0; o < OUTPUTS; o++) {
        add_times(gradient->output[o], pass->hidden, by_output[o], HIDDEN_UNITS);
        add_times(by_hidden, learner->weights.head.output[o], by_output[o], HIDDEN_UNITS);
    }
    EACH_VECTOR (i, HIDDEN_UNITS / INTS) {
        Floats *part = &((Floats *)by_hidden)[i];
        *part = (Floats)((Ints)*part & (((const Floats *)pass->hidden)[i] > 0));
    }
    for (int family = 0; family < CENSUS_FAMILIES; family++)
        add_times(gradient->census[pass->census[family]], by_hidden, 1, HIDDEN_UNITS);
    for (int unit = 0; unit < INPUTS; unit++)
        add_times(gradient->mix[unit], by_hidden, pass->inputs[unit], HIDDEN_UNITS);
    for (int h = 0; h < HIDDEN_UNITS; h++)
        add_times(by_input, mix[h], by_hidden[h], INPUTS);
    backward_columns(learner, pass, by_input);
}

double IN_KERNEL(learn)(Learner *learner, const Grid *grid, const Lesson *lessons, int count)
{
    float mix[HIDDEN_UNITS][INPUTS], unit = network_unit(&grid->rules);
    for (int h = 0; h < HIDDEN_UNITS; h++)
        for (int u = 0; u < INPUTS; u++)
            mix[h][u] = learner->weights.head.mix[u][h];
    double loss = 0;
    Pass pass;
    for (int i = 0; i < count; i++) {
        float error = forward(learner, grid, &lessons[i], &pass) - lessons[i].target;
        loss += (double)error * error;
        float slope = (error > unit ? 1 : error < -unit ? -1 : error / unit) / unit;
        if (error > 0)
            slope *= DOUBT;
        backward(learner, &pass,
                 (float[]){slope * pass.worth.scale[0], slope * pass.worth.scale[1],
                           slope * pass.worth.scale[2]},
                 mix);
    }
    learner_step(learner);
    return loss;
}
