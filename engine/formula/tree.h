/* A parsed formula, and the arithmetic that its evaluators share. */
#pragma once

#include <stdatomic.h>

#include "engine/formula.h"

typedef enum {
    /* No operand. */
    OP_NUMBER,
    OP_BOOLEAN,
    OP_CONSTANT,
    OP_ARGUMENT,
    /* One operand. */
    OP_PLUS,
    OP_NEGATE,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,
    OP_TRUNC,
    OP_ABS,
    OP_SQRT,
    OP_LOG,
    OP_LOG2,
    OP_BIT_NOT,
    OP_NOT,
    /* Two operands. Those from OP_LESS on give true or false. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POWER,
    OP_MIN,
    OP_MAX,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_STRICT_EQUAL,
    OP_STRICT_UNEQUAL,
    /* The first operand says which one is the result. */
    OP_AND,
    OP_OR,
    OP_CONDITIONAL,
    /* An array with its index is a chain of OP_ITEM(index, item, the rest of the chain), each with
     * the item's place as its number. OP_NO_ITEM(index), with the array's length, ends it. */
    OP_ITEM,
    OP_NO_ITEM,
} Operation;

typedef struct {
    double number; /* of a literal; for OP_CONSTANT, its index */
    uint8_t operation;
    int16_t operand[3]; /* indices of earlier terms; a lone operand is given twice */
} Term;

enum { MEMO_SLOTS = 256 };

/* With no lock: `check` is the key XOR `figure`, so a slot that two threads have torn fits no key.
 */
typedef struct {
    _Atomic uint64_t check, figure;
} MemoSlot;

struct Formula {
    MemoSlot *memo;     /* it lies after the terms */
    const char *text;   /* after the memo */
    uint64_t constants; /* a bit for each that it uses */
    bool uses_argument, has_array;
    int root; /* the last term */
    Term term[];
};

/* An operation on one number (`b` is ignored) or two. The strict comparisons act as the others. */
double formula_apply(Operation operation, double a, double b);

/* Math.log, Math.log2 and Math.pow. The C library's differ between processors in the last bit. */
double formula_log(double x);
double formula_log2(double x);
double formula_pow(double x, double y);
