#include "engine/rule_formulas.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* What the names of a formula stand for: the rules' values, then these. */
enum { SHORTER_SIDE = MAX_RULES, ALL_CELLS, SECOND_ARGUMENT, CONSTANTS };

typedef struct {
    int value[CONSTANTS];
} RuleConstants;

static RuleConstants constants_of(const Rules *rules, bool second)
{
    RuleConstants constants;
    int width = rules->value[RULE_WIDTH], height = rules->value[RULE_HEIGHT];
    memcpy(constants.value, rules->value, sizeof rules->value);
    constants.value[SHORTER_SIDE] = width < height ? width : height;
    constants.value[ALL_CELLS] = width * height;
    constants.value[SECOND_ARGUMENT] = second;
    return constants;
}

static double value_with(const Rules *rules, int rule, double argument, bool second)
{
    RuleConstants constants = constants_of(rules, second);
    return formula_value(rules->formulas->of[rule], constants.value, argument);
}

double rules_formula_value(const Rules *rules, int rule, double argument)
{
    return value_with(rules, rule, argument, false);
}

bool rules_formula_varies(const Rules *rules, int rule)
{
    const Formula *formula = rules_formula(rules, rule);
    return formula && (formula_uses_argument(formula) || formula_uses(formula, SECOND_ARGUMENT));
}

/* For a rule with choices. */
static bool has_formula_for(const Rules *rules, int rule, FormulaUse use)
{
    return rules_formula(rules, rule) && rules->game->params[rule].choices &&
           rules->game->params[rule].use == use;
}

static bool follows_turn(const Rules *rules, int rule)
{
    const Formula *formula = rules_formula(rules, rule);
    return formula && !rules->game->params[rule].choices && formula_uses_argument(formula);
}

Formula *rule_formula_parse(const Game *game, int rule, const char *text, Error *error)
{
    enum { LONGEST_NAME = 31 };
    const Param *params = game->params;
    FormulaName names[MAX_RULES + 7] = {
        {"n", SHORTER_SIDE}, {"w", RULE_WIDTH}, {"h", RULE_HEIGHT}, {"cells", ALL_CELLS}};
    FormulaName *next = &names[4];
    char spelled[MAX_RULES][LONGEST_NAME + 1] = {0};
    if (params[rule].argument)
        *next++ = (FormulaName){params[rule].argument, FORMULA_ARGUMENT};
    if (params[rule].second_argument)
        *next++ = (FormulaName){params[rule].second_argument, SECOND_ARGUMENT};
    for (int other = 0; params[other].name && (other < rule || params[rule].choices); other++) {
        const char *name = params[other].name;
        for (int i = 0; name[i] && i < LONGEST_NAME; i++)
            spelled[other][i] = (char)(name[i] == '-' ? '_' : name[i]);
        if (!params[other].choices)
            *next++ = (FormulaName){spelled[other], other};
    }
    return formula_parse(text, names, error);
}

const char *rules_word(const Rules *rules, int rule)
{
    const Formula *formula = rules_formula(rules, rule);
    return formula ? formula_text(formula) : rules->game->params[rule].choices[rules->value[rule]];
}

/* The value that stands for a formula is the last choice. */
static int formula_choice(const Param *param)
{
    int last = 0;
    while (param->choices[last + 1])
        last++;
    return last;
}

static IntRange range_of(const Rules *rules, int rule)
{
    const Param *param = &rules->game->params[rule];
    int fitting = rules->game->largest ? rules->game->largest(rules->value, rule) : INT_MAX;
    int least = param->may_give_none && follows_turn(rules, rule) ? 0 : (int)param->min;
    return (IntRange){least, fitting < param->max ? fitting : (int)param->max};
}

static bool is_whole_within(double value, IntRange range)
{
    return value >= range.least && value <= range.most && value == floor(value);
}

/* One evaluation of a rule's formula. */
typedef struct {
    int rule;
    double argument;
    bool second;
} FormulaCall;

static void append_call(Error *error, const Rules *rules, FormulaCall call)
{
    const Param *param = &rules->game->params[call.rule];
    const Formula *formula = rules->formulas->of[call.rule];
    if (formula_uses_argument(formula))
        error_append(error, " for %s = %.0f", param->argument, call.argument);
    if (formula_uses(formula, SECOND_ARGUMENT))
        error_append(error, " with %s = %d", param->second_argument, call.second);
    error_append(error, " on a %dx%d grid", rules->value[RULE_WIDTH], rules->value[RULE_HEIGHT]);
}

static void start_refusal(Error *error, const Rules *rules, int rule)
{
    error_format(error, "--%s '%.200s' ", rules->game->params[rule].name,
                 formula_text(rules->formulas->of[rule]));
}

static bool check_index(const Rules *rules, FormulaCall call, Error *error)
{
    RuleConstants constants = constants_of(rules, call.second);
    FormulaMiss miss;
    if (!formula_misses(rules->formulas->of[call.rule], constants.value, call.argument, &miss))
        return true;
    start_refusal(error, rules, call.rule);
    if (miss.boolean)
        error_append(error, "has no item [%s]", miss.index != 0 ? "true" : "false");
    else
        error_append(error, "has no item [%.10g]", isnan(miss.index) ? NAN : miss.index);
    append_call(error, rules, call);
    error_append(error, "; the array's indices are 0..%d", miss.length - 1);
    return false;
}

static bool check_value(const Rules *rules, FormulaCall call, double value, IntRange range,
                        Error *error)
{
    if (!check_index(rules, call, error))
        return false;
    if (is_whole_within(value, range))
        return true;
    /* 15 digits would show 3.0000000000000004 as 3. */
    int digits = fabs(value - round(value)) < 1e-6 ? 17 : 7;
    start_refusal(error, rules, call.rule);
    error_append(error, "gives %.*g", digits, isnan(value) ? NAN : value);
    append_call(error, rules, call);
    error_append(error, ", which is not a whole number in %d..%d", range.least, range.most);
    if (value > range.least && value < range.most)
        error_append(error, "; use floor, ceil or round");
    else if (rules->game->params[call.rule].choices && value < 0)
        error_append(error, "; use max(%d, ...)", range.least);
    else if (rules->game->params[call.rule].choices && value > 0)
        error_append(error, "; use min(1e9, ...)");
    return false;
}

/* Checks the index at each reading of the clock from `first` to `last`, until `steps` run out.
 * Where the formula has bounds, no missing item can reach its value, so the whole span is passed.
 */
static bool check_span(const Rules *rules, int rule, double first, double last, int *steps,
                       Error *error)
{
    if (first == last)
        return check_index(rules, (FormulaCall){rule, first, false}, error);
    RuleConstants constants = constants_of(rules, false);
    Bounds span = {first, last};
    if (--*steps < 0 ||
        !isnan(formula_bounds(rules->formulas->of[rule], constants.value, span).low))
        return true;
    double middle = floor((first + last) / 2);
    return check_span(rules, rule, first, middle, steps, error) &&
           check_span(rules, rule, middle + 1, last, steps, error);
}

/* Bounds settle the usual formulas for all time. Any other is tried in each of the first turns,
 * well past the default cap, and then in ever fewer. */
static bool check_indices_in_time(const Rules *rules, int rule, Error *error)
{
    const Formula *formula = rules->formulas->of[rule];
    RuleConstants constants = constants_of(rules, false);
    if (!formula_has_array(formula) || !formula_uses_argument(formula) ||
        !isnan(formula_recall(formula, constants.value, 0)))
        return true;
    int first = rules->game->params[rule].first_argument, steps = 20000;
    bool ok = check_span(rules, rule, first, UINT32_MAX, &steps, error);
    for (int64_t at = first; ok && at <= UINT32_MAX; at += 1 + at / 64)
        ok = check_index(rules, (FormulaCall){rule, (double)at, false}, error);
    if (ok)
        formula_remember(formula, constants.value, 0, 0);
    else
        error_append(error, ", so limit the index with min");
    return ok;
}

static bool evaluate_number(Rules *rules, int rule, Error *error)
{
    Rules with_defaults = *rules; /* of the earlier rules, which the formula may use */
    rules->game->complete(with_defaults.value, error);
    FormulaCall call = {rule, rules->game->params[rule].first_argument, false};
    IntRange range = range_of(rules, rule);
    double value = rules_formula_value(&with_defaults, rule, call.argument);
    if (range.least < rules->game->params[rule].min && !(value >= 1))
        value = 0;
    if (!check_value(&with_defaults, call, value, range, error))
        return false;
    rules->value[rule] = (int)value;
    return check_indices_in_time(&with_defaults, rule, error);
}

bool rules_evaluate(Rules *rules, Error *error)
{
    for (int rule = RULE_SYMBOLS; rules->game->params[rule].name; rule++) {
        const Param *param = &rules->game->params[rule];
        if (!param->choices) {
            if (rules_formula(rules, rule) && !evaluate_number(rules, rule, error))
                return false;
        } else if (rules_formula(rules, rule)) {
            rules->value[rule] = formula_choice(param);
        } else if (param->argument && rules->value[rule] == formula_choice(param)) {
            if (param->use != USE_CLEAR_POINTS)
                return FAIL(error, "--%s takes the formula itself, such as '100*%s'", param->name,
                            param->argument);
            return FAIL(error, "--%s takes the formula itself, such as 'm*(m-1)' for m cells",
                        param->name);
        }
    }
    return true;
}

/* Checks every value that a formula for points can give. Returns the most that it gives for a cell
 * of a clear, or gives or takes at an end; or NaN, with the error. */
static double survey_points(const Rules *rules, int rule, Error *error)
{
    const Formula *formula = rules->formulas->of[rule];
    bool of_clears = rules->game->params[rule].use == USE_CLEAR_POINTS;
    IntRange counts =
        of_clears ? rules->game->clear_sizes(rules) : (IntRange){0, rules_cells(rules)};
    IntRange allowed = {of_clears ? 0 : -MAX_POINTS, MAX_POINTS};
    RuleConstants constants = constants_of(rules, false);
    uint64_t topic = (uint64_t)counts.least << 32 | (uint64_t)counts.most;
    double most = formula_recall(formula, constants.value, topic);
    if (!isnan(most))
        return most;
    most = 0;
    for (int second = 0; second <= formula_uses(formula, SECOND_ARGUMENT); second++)
        for (int count = counts.least; count <= counts.most; count++) {
            double points = value_with(rules, rule, count, second);
            if (!check_value(rules, (FormulaCall){rule, count, second}, points, allowed, error))
                return NAN;
            most = fmax(most, of_clears ? points / count : fabs(points));
        }
    formula_remember(formula, constants.value, topic, most);
    return most;
}

static bool check_target(const Rules *rules, int rule, Error *error)
{
    FormulaCall call = {rule, rules->game->params[rule].first_argument, false};
    if (!check_index(rules, call, error) || !check_indices_in_time(rules, rule, error))
        return false;
    if (!isnan(rules_formula_value(rules, rule, call.argument)))
        return true;
    start_refusal(error, rules, rule);
    error_append(error, "gives no number");
    append_call(error, rules, call);
    return false;
}

bool rules_check_points(const Rules *rules, Error *error)
{
    bool ok = true;
    for (int rule = 0; ok && rules->formulas && rule < MAX_RULES; rule++)
        if (has_formula_for(rules, rule, USE_TARGET))
            ok = check_target(rules, rule, error);
        else if (rules_formula(rules, rule) && rules->game->params[rule].choices)
            ok = !isnan(survey_points(rules, rule, error));
    return ok;
}

/* NaN gives the least. */
static int clamp(double value, IntRange range)
{
    return value >= range.most ? range.most : value > range.least ? (int)value : range.least;
}

bool rules_change_with_turn(const Rules *rules)
{
    for (int rule = 0; rules->formulas && rule < MAX_RULES; rule++)
        if (follows_turn(rules, rule))
            return true;
    return false;
}

int rules_value_at(const Rules *rules, int rule, uint32_t turn)
{
    if (!follows_turn(rules, rule))
        return rules->value[rule];
    return clamp(rules_formula_value(rules, rule, turn), range_of(rules, rule));
}

/* The rule stays within these in all the given turns. */
static IntRange values_during(const Rules *rules, int rule, Bounds turns)
{
    if (!follows_turn(rules, rule))
        return (IntRange){rules->value[rule], rules->value[rule]};
    RuleConstants constants = constants_of(rules, false);
    Bounds bounds = formula_bounds(rules->formulas->of[rule], constants.value, turns);
    IntRange range = range_of(rules, rule);
    return isnan(bounds.low) ? range
                             : (IntRange){clamp(bounds.low, range), clamp(bounds.high, range)};
}

Bounds rules_formula_bounds(const Rules *rules, int rule)
{
    RuleConstants constants = constants_of(rules, false);
    Bounds always = {rules->game->params[rule].first_argument, UINT32_MAX};
    return formula_bounds(rules->formulas->of[rule], constants.value, always);
}

int rules_most(const Rules *rules, int rule)
{
    Bounds always = {rules->game->params[rule].first_argument, UINT32_MAX};
    return values_during(rules, rule, always).most;
}

static bool is_steady_from(const Rules *rules, uint32_t turn)
{
    for (int rule = 0; rule < MAX_RULES; rule++) {
        IntRange values = values_during(rules, rule, (Bounds){turn, 0x1p53});
        if (values.least != values.most)
            return false;
    }
    return true;
}

uint32_t rules_steady_turn(const Rules *rules)
{
    uint32_t low = 0, high = rules_change_with_turn(rules) ? UINT32_MAX : 0;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (is_steady_from(rules, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return high;
}

int rules_formula_points_with(const Rules *rules, int rule, int count, bool second)
{
    return clamp(value_with(rules, rule, count, second), (IntRange){0, MAX_POINTS});
}

int rules_formula_points(const Rules *rules, int rule, int count)
{
    return rules_formula_points_with(rules, rule, count, false);
}

static double most_points(const Rules *rules, FormulaUse use)
{
    Error unused;
    for (int rule = 0; rules->formulas && rule < MAX_RULES; rule++)
        if (has_formula_for(rules, rule, use))
            return survey_points(rules, rule, &unused);
    return 0;
}

double rules_most_points_per_cell(const Rules *rules)
{
    return most_points(rules, USE_CLEAR_POINTS);
}

double rules_most_end_points(const Rules *rules)
{
    return most_points(rules, USE_END_POINTS);
}
