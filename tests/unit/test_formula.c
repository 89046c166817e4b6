/* Formulas against Node, their bounds against their values, and what the parser refuses. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/formula.h"
#include "engine/memory.h"
#include "engine/rng.h"
#include "tests/support/unit.h"

static const FormulaName names[] = {{"n", 0}, {"turn", FORMULA_ARGUMENT}, {0}};

static double value_of(const char *text, int n, double turn)
{
    Error error;
    Formula *formula = formula_parse(text, names, &error);
    if (!formula)
        fail_msg("%s: %s", text, error.text);
    double value = formula_value(formula, &n, turn);
    free(formula);
    return value;
}

static bool misses(const char *text, int n, double turn)
{
    Error error;
    FormulaMiss miss;
    Formula *formula = formula_parse(text, names, &error);
    bool missed = formula_misses(formula, &n, turn, &miss);
    free(formula);
    return missed;
}

static void assert_refused(const char *text, const char *saying)
{
    Error error;
    assert_null(formula_parse(text, names, &error));
    if (!strstr(error.text, saying))
        fail_msg("%s: %s", text, error.text);
}

static bool agree(double ours, double theirs, bool within_an_ulp)
{
    if (isnan(theirs) || ours == theirs)
        return isnan(theirs) ? isnan(ours) : !signbit(ours) == !signbit(theirs);
    return within_an_ulp && nextafter(ours, theirs) == theirs;
}

/* Returns whether the bounds say anything. */
static bool check_bounds(const char *text, int n, double turn, Rng *rng)
{
    Error error;
    Formula *formula = formula_parse(text, names, &error);
    int span = 1 << rng_below(rng, 12);
    Bounds turns = {fmax(0, turn - rng_below(rng, span)), turn + rng_below(rng, span)};
    Bounds bounds = formula_bounds(formula, &n, turns);
    for (int i = 0; i <= 8 && !isnan(bounds.low); i++) {
        double at = floor(turns.low + (turns.high - turns.low) * i / 8);
        double value = formula_value(formula, &n, at);
        if (!(bounds.low <= value && value <= bounds.high))
            fail_msg("%s is %g at n=%d, turn=%g: outside %g..%g", text, value, n, at, bounds.low,
                     bounds.high);
    }
    free(formula);
    return !isnan(bounds.low);
}

TEST(random_formulas_mean_what_they_mean_in_node_and_keep_their_bounds)
{
    FILE *node = popen("node tests/unit/random_formulas.js", "r");
    assert_non_null(node);
    char line[2 * FORMULA_MAX_LENGTH];
    int count = 0, refused = 0, missed = 0, bounded = 0;
    Rng rng = {1};
    for (; fgets(line, sizeof line, node); count++) {
        char *text = line;
        bool within_an_ulp = *strsep(&text, "\t") == '1';
        int n = (int)strtol(strsep(&text, "\t"), NULL, 10);
        double turn = strtod(strsep(&text, "\t"), NULL);
        const char *verdict = strsep(&text, "\t");
        if (strcmp(verdict, "refused") == 0) {
            assert_refused(text, "brackets");
            refused++;
            continue;
        }
        bounded += check_bounds(text, n, turn, &rng);
        if (misses(text, n, turn) != (strcmp(verdict, "missed") == 0))
            fail_msg("%s at n=%d, turn=%.0f is %s in Node", text, n, turn, verdict);
        if (strcmp(verdict, "missed") == 0) {
            missed++;
            continue;
        }
        double value = value_of(text, n, turn);
        if (!agree(value, strtod(verdict, NULL), within_an_ulp))
            fail_msg("%s is %.17g at n=%d, turn=%.0f, and %s in Node", text, value, n, turn,
                     verdict);
    }
    assert_int_equal(pclose(node), 0);
    assert_true(count > 20000 && refused > 50 && missed > 500 && bounded > count / 2);
}

TEST(known_values)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"round(n/2)+2", 7},
        {"round(-2.5)", -2},
        {"round(0.49999999999999994)", 0},
        {" Math.min( 5,\tMath.ceil(n/2), 7 )\n", 5},
        {"n<6?3:n<10?4:5", 4},
        {"n>3?.5:1", 0.5},
        {"-7%3", -1},
        {"~~(n/2)", 4},
        {"ceil(log(n)/log(3))", 3},
        {"log(1000)/log(10)", 2.9999999999999996},
        {"pow(64,1/3)", 3.9999999999999996},
        {"pow(81,0.25)+pow(n,1.5)+pow(0.25,-0.5)", 32},
        {"10**22", 1e22},
        {"[6, 7, 6, 5, 8,][n-5]", 8},
        {"2*[1,[2,3][n-8],4][[0,1][1]]**2", 18},
        {"log2(1024)+log2(0.125)", 7},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (value_of(cases[i].text, 9, 0) != cases[i].value)
            fail_msg("%s is %.17g", cases[i].text, value_of(cases[i].text, 9, 0));
}

TEST(refusals_name_the_cause)
{
    static const char *const cases[][2] = {
        {"", "a number or a name is missing"},
        {"n+", "a number or a name is missing"},
        {"2n/3", "such as *, should come at 'n/3'"},
        {"2(n+1)", "such as *"},
        {"n 2", "such as *"},
        {"1e", "such as *"},
        {"n=3", "at '=3'"},
        {"(1,5)", "a ) should come at ',5)'"},
        {"floor(n/3", "a ) is missing"},
        {"n/3)", "a ) too many"},
        {"n?1", "the : of ?:"},
        {"n^2", "a**b"},
        {"n//2", "floor(a/b)"},
        {"n--1", "changes a variable"},
        {"010+n", "octal"},
        {"log(n,2)", "log takes one argument"},
        {"pow(n)", "pow takes two"},
        {"[6,7]", "the array's index"},
        {"[6 7][0]", "a , or a ]"},
        {"[][0]", "a number or a name"},
        {"[6,7][0", "a ] is missing"},
        {"[[1],[2]][0][0]", "the array's index"},
        {"floor", "a ( is missing"},
        {"size/2", "cannot use 'size'; choose from n, turn"},
        {"Math.random()", "no function 'Math.random'"},
        {"n \xc3\x97 2", "not ASCII, after 'n '"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

TEST(the_limits_are_exact)
{
    char text[FORMULA_MAX_LENGTH + 2] = "";
    memset(text, '!', FORMULA_MAX_LENGTH - 1);
    text[FORMULA_MAX_LENGTH - 1] = '0';
    assert_true(value_of(text, 0, 0) == 1);
    text[FORMULA_MAX_LENGTH] = '.';
    assert_refused(text, "limit of 1000 characters");
    for (size_t depth = FORMULA_MAX_NESTING; depth <= FORMULA_MAX_NESTING + 1; depth++) {
        memset(text, 0, sizeof text);
        memset(text, '(', depth);
        text[depth] = 'n';
        memset(text + depth + 1, ')', depth);
        if (depth == FORMULA_MAX_NESTING)
            assert_true(value_of(text, 4, 0) == 4);
        else
            assert_refused(text, "limit of 32 deep");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_formulas_mean_what_they_mean_in_node_and_keep_their_bounds),
        cmocka_unit_test(known_values),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(the_limits_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
