/* The value of a formula, by ECMAScript's rules for numbers. */
#include <math.h>

#include "engine/formula/tree.h"

/* Halves go up, also below zero. */
static double round_half_up(double x)
{
    double below = floor(x);
    return copysign(x - below >= 0.5 ? below + 1 : below, x);
}

/* NaN wins, and -0 is less than 0. */
static double minimum(double a, double b)
{
    return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
}

/* The low 32 bits of the whole part, on which the bit operators work. */
static uint32_t bits_of(double x)
{
    return isfinite(x) ? (uint32_t)(int64_t)fmod(x, 0x1p32) : 0;
}

static bool is_true(double x)
{
    return x < 0 || x > 0;
}

static inline __attribute__((always_inline)) double apply(Operation operation, double a, double b)
{
    switch (operation) {
    case OP_NEGATE:
        return -a;
    case OP_FLOOR:
        return floor(a);
    case OP_CEIL:
        return ceil(a);
    case OP_ROUND:
        return round_half_up(a);
    case OP_TRUNC:
        return trunc(a);
    case OP_ABS:
        return fabs(a);
    case OP_SQRT:
        return sqrt(a);
    case OP_LOG:
        return formula_log(a);
    case OP_LOG2:
        return formula_log2(a);
    case OP_BIT_NOT:
        return (int32_t)~bits_of(a);
    case OP_NOT:
        return !is_true(a);
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_REMAINDER:
        return fmod(a, b);
    case OP_POWER:
        return formula_pow(a, b);
    case OP_MIN:
        return minimum(a, b);
    case OP_MAX:
        return -minimum(-a, -b);
    case OP_BIT_AND:
        return (int32_t)(bits_of(a) & bits_of(b));
    case OP_BIT_OR:
        return (int32_t)(bits_of(a) | bits_of(b));
    case OP_SHIFT_LEFT:
        return (int32_t)(bits_of(a) << bits_of(b) % 32);
    case OP_SHIFT_RIGHT:
        return (int32_t)bits_of(a) >> bits_of(b) % 32;
    case OP_LESS:
        return a < b;
    case OP_LESS_EQUAL:
        return a <= b;
    case OP_GREATER:
        return a > b;
    case OP_GREATER_EQUAL:
        return a >= b;
    case OP_EQUAL:
    case OP_STRICT_EQUAL:
        return a == b;
    case OP_UNEQUAL:
    case OP_STRICT_UNEQUAL:
        return a != b;
    default:
        return a;
    }
}

double formula_apply(Operation operation, double a, double b)
{
    return apply(operation, a, b);
}

/* Only === and !== tell true from 1. */
typedef struct {
    double number;
    bool boolean;
} TermValue;

static bool picks_item(const Term *term, TermValue index)
{
    return !index.boolean && index.number == term->number;
}

/* Operands come before the terms that use them, and nothing has a side effect, so one pass over all
 * terms gives what JavaScript's short cuts give. */
static void evaluate(const Formula *formula, const int *constants, double argument,
                     TermValue *value)
{
    int at = 0;
    do {
        const Term *term = &formula->term[at];
        Operation operation = term->operation;
        if (operation <= OP_ARGUMENT) {
            value[at].boolean = operation == OP_BOOLEAN;
            value[at].number = operation == OP_ARGUMENT   ? argument
                               : operation == OP_CONSTANT ? constants[(int)term->number]
                                                          : term->number;
            continue;
        }
        TermValue a = value[term->operand[0]], b = value[term->operand[1]];
        if (operation < OP_STRICT_EQUAL || (operation < OP_AND && a.boolean == b.boolean))
            value[at] = (TermValue){apply(operation, a.number, b.number),
                                    operation == OP_NOT || operation >= OP_LESS};
        else if (operation < OP_AND)
            value[at] = (TermValue){operation == OP_STRICT_UNEQUAL, true};
        else if (operation < OP_CONDITIONAL)
            value[at] = is_true(a.number) == (operation == OP_AND) ? b : a;
        else if (operation == OP_CONDITIONAL)
            value[at] = is_true(a.number) ? b : value[term->operand[2]];
        else if (operation == OP_ITEM)
            value[at] = picks_item(term, a) ? b : value[term->operand[2]];
        else
            value[at] = (TermValue){NAN, false};
    } while (at++ < formula->root);
}

double formula_value(const Formula *formula, const int *constants, double argument)
{
    TermValue value[FORMULA_MAX_LENGTH];
    evaluate(formula, constants, argument, value);
    return value[formula->root].number;
}

/* Follows only the operands that JavaScript's short cuts reach, from the root down. */
bool formula_misses(const Formula *formula, const int *constants, double argument,
                    FormulaMiss *miss)
{
    if (!formula->has_array)
        return false;
    TermValue value[FORMULA_MAX_LENGTH];
    bool reached[FORMULA_MAX_LENGTH] = {0}, misses = false;
    evaluate(formula, constants, argument, value);
    reached[formula->root] = true;
    for (int at = formula->root; at >= 0; at--) {
        const Term *term = &formula->term[at];
        Operation operation = term->operation;
        if (!reached[at] || operation <= OP_ARGUMENT)
            continue;
        TermValue first = value[term->operand[0]];
        bool second = operation < OP_AND     ? true
                      : operation >= OP_ITEM ? picks_item(term, first)
                                             : is_true(first.number) != (operation == OP_OR);
        reached[term->operand[0]] = true;
        reached[term->operand[1]] |= second;
        if (operation == OP_NO_ITEM) {
            *miss = (FormulaMiss){first.number, first.boolean, (int)term->number};
            misses = true;
        } else if (operation >= OP_CONDITIONAL) {
            reached[term->operand[2]] |= !second;
        }
    }
    return misses;
}

const char *formula_text(const Formula *formula)
{
    return formula->text;
}

bool formula_uses_argument(const Formula *formula)
{
    return formula->uses_argument;
}

bool formula_uses(const Formula *formula, int constant)
{
    return formula->constants >> constant & 1;
}

bool formula_has_array(const Formula *formula)
{
    return formula->has_array;
}
