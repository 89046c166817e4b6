/* Interval arithmetic over a formula. Rounding keeps the order of numbers, so an operation that
 * is monotonic in each operand has its extremes at the corners, in doubles too. */
#include <math.h>

#include "engine/formula/tree.h"

static const Bounds unknown = {NAN, NAN}, true_or_false = {0, 1};

static Bounds point(double x)
{
    return (Bounds){x, x};
}

static bool may_be_zero(Bounds a)
{
    return !(a.low > 0 || a.high < 0);
}

static bool is_zero(Bounds a)
{
    return a.low == 0 && a.high == 0;
}

static bool is_within(Bounds a, double limit)
{
    return a.low > -limit && a.high < limit;
}

/* What is unknown stays so. */
static Bounds join(Bounds a, Bounds b)
{
    return (Bounds){formula_apply(OP_MIN, a.low, b.low), formula_apply(OP_MAX, a.high, b.high)};
}

static Bounds corners(Operation operation, Bounds a, Bounds b)
{
    Bounds all = point(formula_apply(operation, a.low, b.low));
    all = join(all, point(formula_apply(operation, a.low, b.high)));
    all = join(all, point(formula_apply(operation, a.high, b.low)));
    return join(all, point(formula_apply(operation, a.high, b.high)));
}

/* For a function whose last bit may be out of order. */
static Bounds widened(Bounds a)
{
    return (Bounds){nextafter(a.low, -INFINITY), nextafter(a.high, INFINITY)};
}

static Bounds of_power(Bounds a, Bounds b)
{
    bool monotonic = a.low > 0 || (a.low == 0 && b.low > 0);
    if (!monotonic || !is_within(b, INFINITY))
        return unknown;
    Bounds bounds = widened(corners(OP_POWER, a, b));
    return (Bounds){bounds.low < 0 ? 0 : bounds.low, bounds.high};
}

/* `x | 0`, `~~x` and `x >> 1` are how JavaScript programs often round. */
static Bounds of_bits(Operation operation, Bounds a, Bounds b)
{
    bool monotonic = operation == OP_BIT_NOT || (operation == OP_BIT_OR && is_zero(b)) ||
                     (operation == OP_SHIFT_RIGHT && b.low == b.high);
    if (monotonic && is_within(a, 0x1p31))
        return corners(operation, a, b);
    return (Bounds){INT32_MIN, INT32_MAX};
}

static Bounds of_comparison(Operation operation, Bounds a, Bounds b)
{
    if (isnan(a.low) || isnan(b.low))
        return true_or_false;
    if (operation < OP_EQUAL || a.high < b.low || b.high < a.low)
        return corners(operation, a, b);
    return true_or_false;
}

static Bounds of_operation(Operation operation, Bounds a, Bounds b)
{
    /* Bounds do not tell 0 from -0, nor true from 1. */
    bool exact = a.low == a.high && b.low == b.high && operation < OP_STRICT_EQUAL &&
                 !(operation == OP_DIVIDE && b.low == 0) && !(operation == OP_POWER && a.low == 0);
    if (exact)
        return point(formula_apply(operation, a.low, b.low));
    switch (operation) {
    case OP_NOT:
        return may_be_zero(a) ? true_or_false : point(0);
    case OP_ABS:
        return a.low < 0 && a.high > 0 ? join(corners(operation, a, b), point(0))
                                       : corners(operation, a, b);
    case OP_LOG:
    case OP_LOG2:
        return widened(corners(operation, a, b));
    case OP_MULTIPLY:
        if ((may_be_zero(a) && !is_within(b, INFINITY)) ||
            (may_be_zero(b) && !is_within(a, INFINITY)))
            return unknown;
        return corners(operation, a, b);
    case OP_DIVIDE:
        return may_be_zero(b) ? unknown : corners(operation, a, b);
    case OP_REMAINDER:
        return a.low >= 0 && isfinite(a.high) && b.low > 0 ? (Bounds){0, b.high} : unknown;
    case OP_POWER:
        return of_power(a, b);
    case OP_BIT_NOT:
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
        return of_bits(operation, a, b);
    default:
        return operation >= OP_LESS ? of_comparison(operation, a, b) : corners(operation, a, b);
    }
}

static Bounds of_choice(Bounds condition, Bounds if_true, Bounds if_false)
{
    if (!may_be_zero(condition))
        return if_true;
    return is_zero(condition) ? if_false : join(if_true, if_false);
}

/* Surely not true or false. */
static bool is_number(const Term *term)
{
    return term->operation != OP_BOOLEAN && term->operation != OP_NOT && term->operation < OP_LESS;
}

/* Whether the term is surely a whole number where it is finite, given the same of earlier terms. */
static bool is_whole(const Term *term, const bool *whole)
{
    bool a = whole[term->operand[0]], b = whole[term->operand[1]];
    switch ((Operation)term->operation) {
    case OP_NUMBER:
        return term->number == floor(term->number);
    case OP_CONSTANT:
    case OP_ARGUMENT:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND:
    case OP_TRUNC:
    case OP_BIT_NOT:
    case OP_BIT_AND:
    case OP_BIT_OR:
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_NO_ITEM:
        return true;
    case OP_PLUS:
    case OP_NEGATE:
    case OP_ABS:
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_REMAINDER:
    case OP_MIN:
    case OP_MAX:
        return a && b;
    case OP_CONDITIONAL:
    case OP_ITEM:
        return b && whole[term->operand[2]];
    default:
        return false;
    }
}

/* Joins the items that the index can pick, from this link of the chain on. */
static Bounds of_items(const Formula *formula, const Term *term, const Bounds *bounds, bool whole)
{
    Bounds index = bounds[term->operand[0]], all = {INFINITY, -INFINITY};
    if (!whole || !(index.low >= term->number))
        return unknown;
    for (; term->operation == OP_ITEM; term = &formula->term[term->operand[2]])
        if (index.low <= term->number && term->number <= index.high)
            all = join(all, bounds[term->operand[1]]);
    return index.high < term->number ? all : unknown;
}

Bounds formula_bounds(const Formula *formula, const int *constants, Bounds argument)
{
    Bounds bounds[FORMULA_MAX_LENGTH];
    bool whole[FORMULA_MAX_LENGTH] = {0};
    bounds[0] = unknown; /* which a leaf names as its operands */
    for (int at = 0; at <= formula->root; at++) {
        const Term *term = &formula->term[at];
        Operation operation = term->operation;
        Bounds a = bounds[term->operand[0]], b = bounds[term->operand[1]];
        if ((operation == OP_STRICT_EQUAL || operation == OP_STRICT_UNEQUAL) &&
            is_number(&formula->term[term->operand[0]]) &&
            is_number(&formula->term[term->operand[1]]))
            operation = operation == OP_STRICT_EQUAL ? OP_EQUAL : OP_UNEQUAL;
        whole[at] = is_whole(term, whole);
        if (operation == OP_REMAINDER && whole[at] && a.low >= 0 && isfinite(a.high) &&
            a.low < a.high && b.low > 0)
            bounds[at] = (Bounds){0, ceil(b.high) - 1};
        else if (operation >= OP_ITEM)
            bounds[at] = of_items(formula, term, bounds, whole[term->operand[0]]);
        else if (operation == OP_ARGUMENT)
            bounds[at] = argument;
        else if (operation < OP_ARGUMENT)
            bounds[at] =
                point(operation == OP_CONSTANT ? constants[(int)term->number] : term->number);
        else if (operation == OP_CONDITIONAL)
            bounds[at] = of_choice(a, b, bounds[term->operand[2]]);
        else if (operation >= OP_AND)
            bounds[at] = operation == OP_AND ? of_choice(a, b, a) : of_choice(a, a, b);
        else
            bounds[at] = of_operation(operation, a, b);
        if (!(bounds[at].low <= bounds[at].high))
            bounds[at] = unknown;
    }
    return bounds[formula->root];
}
