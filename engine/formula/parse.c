/* Reads a formula by precedence climbing. What JavaScript would read in a way that its writer is
 * unlikely to mean (n^2, n//2, 010, log(n, 2)) is refused. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/formula/tree.h"
#include "engine/memory.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
#define SPACES " \t\r\n"

/* Each parsing function returns the index of its term, or this with the error set. */
enum { FAILED = -1 };

typedef struct {
    Formula *formula;
    const FormulaName *names;
    const char *at;
    int count, nesting;
    Error *error;
} FormulaParser;

enum { POWER_PRECEDENCE = 10 };

/* A sign comes before those that it starts with. */
static const struct {
    const char *sign;
    Operation operation;
    int precedence;
} binary[] = {
    {"||", OP_OR, 1},
    {"&&", OP_AND, 2},
    {"|", OP_BIT_OR, 3},
    {"&", OP_BIT_AND, 4},
    {"===", OP_STRICT_EQUAL, 5},
    {"!==", OP_STRICT_UNEQUAL, 5},
    {"==", OP_EQUAL, 5},
    {"!=", OP_UNEQUAL, 5},
    {"<<", OP_SHIFT_LEFT, 7},
    {">>", OP_SHIFT_RIGHT, 7},
    {"<=", OP_LESS_EQUAL, 6},
    {">=", OP_GREATER_EQUAL, 6},
    {"<", OP_LESS, 6},
    {">", OP_GREATER, 6},
    {"+", OP_ADD, 8},
    {"-", OP_SUBTRACT, 8},
    {"**", OP_POWER, POWER_PRECEDENCE},
    {"*", OP_MULTIPLY, 9},
    {"/", OP_DIVIDE, 9},
    {"%", OP_REMAINDER, 9},
};

static const struct {
    const char *name;
    Operation operation;
} functions[] = {
    {"floor", OP_FLOOR}, {"ceil", OP_CEIL}, {"round", OP_ROUND}, {"trunc", OP_TRUNC},
    {"abs", OP_ABS},     {"min", OP_MIN},   {"max", OP_MAX},     {"sqrt", OP_SQRT},
    {"log", OP_LOG},     {"log2", OP_LOG2}, {"pow", OP_POWER},
};

static const struct {
    const char *name;
    Operation operation;
    double number;
} literals[] = {
    {"true", OP_BOOLEAN, 1},    {"false", OP_BOOLEAN, 0},       {"Math.PI", OP_NUMBER, M_PI},
    {"Math.E", OP_NUMBER, M_E}, {"Math.LN2", OP_NUMBER, M_LN2}, {"Math.LN10", OP_NUMBER, M_LN10},
};

static const struct {
    const char *sign, *advice;
} refused[] = {
    {"^", "^ is no power in JavaScript; write a**b or pow(a,b)"},
    {"//", "// is no division in JavaScript; write floor(a/b), or leave out a comment"},
    {"..", "a range takes numbers, not formulas"},
    {"++", "++ changes a variable, which a formula cannot"},
    {"--", "-- changes a variable, which a formula cannot"},
};

#define REFUSE(parser, ...) (error_format((parser)->error, __VA_ARGS__), FAILED)

static bool next_is(FormulaParser *parser, const char *sign)
{
    parser->at += *parser->at == ' ';
    return strncmp(parser->at, sign, strlen(sign)) == 0;
}

static bool take(FormulaParser *parser, const char *sign)
{
    bool found = next_is(parser, sign);
    parser->at += found ? strlen(sign) : 0;
    return found;
}

static int expected(FormulaParser *parser, const char *what)
{
    if (!*parser->at)
        return REFUSE(parser, "%s is missing at the end", what);
    return REFUSE(parser, "%s should come at '%.20s'", what, parser->at);
}

/* Each term takes a character of its own, so there is room. */
static int add(FormulaParser *parser, Operation operation, int a, int b, int c)
{
    if (a == FAILED || b == FAILED || c == FAILED)
        return FAILED;
    parser->formula->term[parser->count] =
        (Term){0, (uint8_t)operation, {(int16_t)a, (int16_t)b, (int16_t)c}};
    return parser->count++;
}

static int add_leaf(FormulaParser *parser, Operation operation, double number)
{
    int term = add(parser, operation, 0, 0, 0);
    parser->formula->term[term].number = number;
    parser->formula->uses_argument |= operation == OP_ARGUMENT;
    if (operation == OP_CONSTANT)
        parser->formula->constants |= UINT64_C(1) << (int)number;
    return term;
}

static int parse_number(FormulaParser *parser)
{
    const char *start = parser->at, *at = start;
    int whole = (int)strspn(at, DIGITS);
    if (whole > 1 && *at == '0')
        return REFUSE(parser, "JavaScript may read %.*s as octal; drop the 0", whole, start);
    at += whole + (at[whole] == '.');
    const char *fraction = at;
    int decimals = (int)strspn(at, DIGITS);
    at += decimals;
    double exponent = 0;
    if (*at == 'e' || *at == 'E') {
        const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
        char *end = (char *)at;
        if (strspn(digits, DIGITS) > 0)
            exponent = (double)strtol(at + 1, &end, 10);
        at = end;
    }
    if (strspn(at, LETTERS "(") > 0)
        return REFUSE(parser, "an operator, such as *, should come at '%.20s'", at);
    parser->at = at;
    /* With no decimal point, the locale of a program that links the library cannot matter. */
    char *plain =
        memory_printf("%.*s%.*se%.0f", whole, start, decimals, fraction, exponent - decimals);
    double number = strtod(plain, NULL);
    free(plain);
    return add_leaf(parser, OP_NUMBER, number);
}

static int parse_conditional(FormulaParser *parser);

/* After an opening bracket. Several arguments are folded by the operation. */
static int parse_arguments(FormulaParser *parser, Operation operation, int *count)
{
    if (++parser->nesting > FORMULA_MAX_NESTING)
        return REFUSE(parser, "its brackets are past the limit of %d deep", FORMULA_MAX_NESTING);
    int term = parse_conditional(parser);
    for (*count = 1; term != FAILED && operation != OP_PLUS && take(parser, ","); ++*count)
        term = add(parser, operation, term, parse_conditional(parser), 0);
    parser->nesting--;
    return term == FAILED || take(parser, ")") ? term : expected(parser, "a )");
}

static int parse_call(FormulaParser *parser, const char *name, Operation operation)
{
    int count = 0, term = parse_arguments(parser, operation, &count);
    if (term == FAILED)
        return FAILED;
    if (operation == OP_MIN || operation == OP_MAX)
        return count > 1 ? term : add(parser, OP_PLUS, term, term, 0);
    if (count != (operation == OP_POWER ? 2 : 1))
        return REFUSE(parser, "%s takes %s", name,
                      operation == OP_POWER ? "two arguments" : "one argument");
    return operation == OP_POWER ? term : add(parser, operation, term, term, 0);
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncmp(text, word, length) == 0;
}

static int parse_name(FormulaParser *parser)
{
    const char *name = parser->at;
    size_t length = strspn(name, LETTERS DIGITS "."), prefix = next_is(parser, "Math.") ? 5 : 0;
    int shown = length < 40 ? (int)length : 40;
    parser->at += length;
    for (const FormulaName *known = parser->names; known->name; known++)
        if (is_word(name, length, known->name))
            return add_leaf(parser, known->index == FORMULA_ARGUMENT ? OP_ARGUMENT : OP_CONSTANT,
                            known->index);
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        if (is_word(name, length, literals[i].name))
            return add_leaf(parser, literals[i].operation, literals[i].number);
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (is_word(name + prefix, length - prefix, functions[i].name))
            return take(parser, "(") ? parse_call(parser, functions[i].name, functions[i].operation)
                                     : expected(parser, "a (");
    if (next_is(parser, "(")) {
        error_format(parser->error, "it has no function '%.*s'; choose from", shown, name);
        for (size_t i = 0; i < COUNT_OF(functions); i++)
            error_append(parser->error, "%s %s", i ? "," : "", functions[i].name);
    } else {
        error_format(parser->error, "it cannot use '%.*s'; choose from", shown, name);
        for (const FormulaName *known = parser->names; known->name; known++)
            error_append(parser->error, "%s %s", known > parser->names ? "," : "", known->name);
    }
    return FAILED;
}

static int add_numbered(FormulaParser *parser, Operation operation, int number, int a, int b, int c)
{
    int term = add(parser, operation, a, b, c);
    parser->formula->term[term].number = number;
    return term;
}

/* After the [ of [a, b, c][index]. */
static int parse_array(FormulaParser *parser)
{
    if (++parser->nesting > FORMULA_MAX_NESTING)
        return REFUSE(parser, "its brackets are past the limit of %d deep", FORMULA_MAX_NESTING);
    int16_t items[FORMULA_MAX_LENGTH / 2];
    int count = 0;
    do {
        int item = parse_conditional(parser);
        if (item == FAILED)
            return FAILED;
        items[count++] = (int16_t)item;
    } while (take(parser, ",") && !next_is(parser, "]"));
    if (!take(parser, "]"))
        return expected(parser, "a , or a ]");
    if (!take(parser, "["))
        return expected(parser, "the array's index, such as [n-5],");
    int index = parse_conditional(parser);
    if (index == FAILED)
        return FAILED;
    if (!take(parser, "]"))
        return expected(parser, "a ]");
    parser->nesting--;
    parser->formula->has_array = true;
    int rest = add_numbered(parser, OP_NO_ITEM, count, index, index, 0);
    while (count--)
        rest = add_numbered(parser, OP_ITEM, count, index, items[count], rest);
    return rest;
}

static int parse_operand(FormulaParser *parser)
{
    static const char signs[][2] = {"+", "-", "~", "!"};
    static const Operation operations[] = {OP_PLUS, OP_NEGATE, OP_BIT_NOT, OP_NOT};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (take(parser, signs[i])) {
            int term = parse_operand(parser);
            if (term != FAILED && next_is(parser, "**"))
                return REFUSE(parser, "JavaScript wants brackets in %sa**b: (%sa)**b or %s(a**b)",
                              signs[i], signs[i], signs[i]);
            return add(parser, operations[i], term, term, 0);
        }
    int count;
    if (take(parser, "("))
        return parse_arguments(parser, OP_PLUS, &count);
    if (take(parser, "["))
        return parse_array(parser);
    if (strspn(parser->at + (*parser->at == '.'), DIGITS) > 0)
        return parse_number(parser);
    if (strspn(parser->at, LETTERS) > 0)
        return parse_name(parser);
    return expected(parser, "a number or a name");
}

static int parse_binary(FormulaParser *parser, int least_precedence)
{
    int term = parse_operand(parser);
    while (term != FAILED) {
        size_t i = 0;
        while (i < COUNT_OF(binary) && !next_is(parser, binary[i].sign))
            i++;
        if (i == COUNT_OF(binary) || binary[i].precedence < least_precedence)
            break;
        parser->at += strlen(binary[i].sign);
        /* Only ** groups from the right. */
        int right = binary[i].precedence + (binary[i].precedence != POWER_PRECEDENCE);
        term = add(parser, binary[i].operation, term, parse_binary(parser, right), 0);
    }
    return term;
}

static int parse_conditional(FormulaParser *parser)
{
    int condition = parse_binary(parser, 0);
    if (condition == FAILED || !take(parser, "?"))
        return condition;
    int if_true = parse_conditional(parser);
    if (if_true == FAILED)
        return FAILED;
    if (!take(parser, ":"))
        return expected(parser, "the : of ?:");
    return add(parser, OP_CONDITIONAL, condition, if_true, parse_conditional(parser));
}

/* Copies the text with single spaces. */
static bool copy_text(char *copy, const char *text, Error *error)
{
    size_t length = 0;
    for (text += strspn(text, SPACES); *text; length++) {
        size_t spaces = strspn(text, SPACES);
        if (!text[spaces])
            break;
        if (length == FORMULA_MAX_LENGTH)
            return FAIL(error, "it is past the limit of %d characters", FORMULA_MAX_LENGTH);
        if ((unsigned char)*text > '~')
            return FAIL(error, "it has a character that is not ASCII, after '%s'",
                        copy + (length > 20 ? length - 20 : 0));
        copy[length] = (char)(spaces ? ' ' : *text);
        text += spaces ? spaces : 1;
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (strstr(copy, refused[i].sign))
            return FAIL(error, "%s", refused[i].advice);
    return true;
}

Formula *formula_parse(const char *text, const FormulaName *names, Error *error)
{
    char copy[FORMULA_MAX_LENGTH + 1] = "";
    if (!copy_text(copy, text, error))
        return NULL;
    size_t length = strlen(copy);
    Formula *formula = memory_new(1, sizeof *formula + length * sizeof(Term) +
                                         MEMO_SLOTS * sizeof(MemoSlot) + length + 1);
    formula->memo = (MemoSlot *)&formula->term[length];
    formula->text = memcpy(&formula->memo[MEMO_SLOTS], copy, length + 1);
    FormulaParser parser = {formula, names, formula->text, .error = error};
    formula->root = parse_conditional(&parser);
    if (formula->root != FAILED && *parser.at)
        formula->root = *parser.at == ')' ? REFUSE(&parser, "it has a ) too many")
                                          : expected(&parser, "an operator, such as *,");
    if (formula->root != FAILED)
        return formula;
    free(formula);
    return NULL;
}
