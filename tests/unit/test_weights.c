/* The weights file. */
#include <stdlib.h>

#include "engine/hash.h"
#include "engine/lines/rules.h"
#include "strategies/asset.h"
#include "strategies/registry.h"
#include "strategies/weights.h"
#include "tests/support/unit.h"

static const WeightsKind kind = {"sample", 2, 1U << LINES_SCORING};

static Rules rules_of(const char *game_name, const char *preset)
{
    Error error;
    const Game *game = registry_game(game_name);
    Rules rules = rules_from_preset(game, game_preset(game, preset));
    assert_true(rules_complete(&rules, &error));
    return rules;
}

static uint8_t *sample(size_t *size)
{
    Rules rules = rules_of("lines", "klines");
    return weights_pack(&kind, &rules, "payload", 7, size);
}

static void assert_refused(const WeightsKind *wanted, Rules rules, const void *file, size_t size,
                           const char *saying)
{
    Weights weights;
    Error error;
    assert_false(weights_parse(&weights, wanted, &rules, "NAME", file, size, &error));
    assert_memory_equal(error.text, "NAME: ", 6);
    if (!strstr(error.text, saying))
        fail_msg("'%s' does not say '%s'", error.text, saying);
}

TEST(the_layout_is_the_documented_one)
{
    size_t size;
    uint8_t *file = sample(&size);
    assert_int_equal(size, 128 + 7 + 8);
    assert_memory_equal(file, "tilesim weights\n\1\0\0\0\2\0\0\0sample\0", 31);
    assert_memory_equal(file + 40, "lines\0\0\0\0\0\0\0\0\0\0\0\11\0\0\0\11\0\0\0\7\0\0\0", 28);
    assert_memory_equal(file + 120, "\7\0\0\0\0\0\0\0payload", 15);
    assert_int_equal(weights_get(file + 135, 8), hash_bytes(HASH_START, file, 135));
    free(file);
}

TEST(a_later_reader_takes_it_whatever_the_ignored_rules)
{
    size_t size;
    uint8_t *file = sample(&size);
    Rules rules = rules_of("lines", "klines");
    rules.value[LINES_SCORING] = POINTS_CELLS;
    Weights weights;
    Error error;
    WeightsKind later = {"sample", 3, kind.ignored_rules};
    assert_true(weights_parse(&weights, &later, &rules, "NAME", file, size, &error));
    assert_int_equal(weights.version, 2);
    assert_int_equal(weights.size, 7);
    assert_memory_equal(weights.payload, "payload", 7);
    free(file);
}

static void damage_in_every_way(Rules rules)
{
    size_t size;
    uint8_t *file = weights_pack(&kind, &rules, "payload", 7, &size);
    for (size_t at = 0; at < size; at++) {
        const char *saying = at < 16 ? "not a weights file" : "damaged";
        assert_refused(&kind, rules, file, at, saying);
        for (int bit = 0; bit < 8; bit++) {
            file[at] ^= (uint8_t)(1 << bit);
            assert_refused(&kind, rules, file, size, saying);
            file[at] ^= (uint8_t)(1 << bit);
        }
    }
    free(file);
}

TEST(any_damage_is_refused)
{
    Rules rules = rules_of("lines", "klines");
    damage_in_every_way(rules);
    rules.value[LINES_MIN_EMPTY] = 4; /* which takes layout 2 */
    damage_in_every_way(rules);
}

TEST(a_sound_file_for_something_else_says_what_differs)
{
    size_t size;
    uint8_t *file = sample(&size);
    Rules rules = rules_of("lines", "klines");
    assert_refused(&(WeightsKind){"other", 2, 0}, rules, file, size, "'sample', not 'other'");
    assert_refused(&(WeightsKind){"sample", 1, 0}, rules, file, size, "newer tilesim");
    assert_refused(&kind, rules_of("klickety", "samegame"), file, size, "'lines', not 'klickety'");
    assert_refused(&kind, rules_of("lines", "standard"), file, size,
                   "other rules: preview symbols, not none; spawn-check after, not each");
    free(file);
}

/* Lines with one more rule, whose default is not 0. */
static Rules with_new_rule(Rules rules, int value)
{
    static Param params[MAX_RULES + 1];
    static Game game;
    int count = 0;
    for (; lines_game.params[count].name; count++)
        params[count] = lines_game.params[count];
    params[count] = (Param){"jokers", "", .max = 9, .initial = 3};
    game = lines_game;
    game.params = params;
    rules.game = &game;
    rules.value[count] = value;
    return rules;
}

TEST(a_rule_that_the_file_lacks_has_its_default)
{
    const Asset *released = asset_find("strategies/lines/expert/klines.weights");
    assert_int_equal(weights_get((const uint8_t *)released->bytes + 16, 4), 1);
    Rules rules = rules_of("lines", "klines"), same = with_new_rule(rules, 3);
    WeightsKind expert = {"expert", 1, 0};
    size_t size;
    uint8_t *file = weights_pack(&expert, &rules, "payload", 7, &size);
    Weights weights;
    Error error;
    assert_true(weights_parse(&weights, &expert, &same, "NAME", file, size, &error));
    assert_true(weights_parse(&weights, &expert, &same, "NAME", released->bytes,
                              asset_size(released), &error));
    assert_memory_equal(weights.rules.value, same.value, sizeof same.value);
    assert_refused(&expert, with_new_rule(rules, 0), file, size, "jokers 3, not 0");
    assert_refused(&expert, with_new_rule(rules, 0), released->bytes, asset_size(released),
                   "jokers 3, not 0");
    free(file);
}

TEST(a_new_rule_is_remembered_unless_it_has_its_default)
{
    Rules rules = rules_of("lines", "klines");
    Rules usual = with_new_rule(rules, 3), other = with_new_rule(rules, 5);
    size_t size;
    Weights weights;
    Error error;
    uint8_t *file = weights_pack(&kind, &other, "payload", 7, &size);
    assert_true(weights_parse(&weights, &kind, &other, "NAME", file, size, &error));
    assert_refused(&kind, usual, file, size, "jokers 5, not 3");
    assert_refused(&kind, rules, file, size, "newer tilesim");
    free(file);
    file = weights_pack(&kind, &usual, "payload", 7, &size);
    assert_true(weights_parse(&weights, &kind, &rules, "NAME", file, size, &error));
    free(file);
}

TEST(a_released_file_of_layout_2_opens)
{
    Rules rules = rules_of("lines", "klines");
    rules.value[LINES_MIN_EMPTY] = 4;
    Weights weights;
    Error error;
    const char *path = "tests/released/weights-2/sample.weights";
    if (!weights_load(&weights, &kind, &rules, path, &error))
        fail_msg("%s", error.text);
    assert_memory_equal(weights.rules.value, rules.value, sizeof rules.value);
    assert_memory_equal(weights.payload, "payload", 7);
    size_t size;
    uint8_t *file = weights_pack(&kind, &rules, "payload", 7, &size);
    assert_int_equal(weights_get(file + size - 8, 8), weights.hash);
    free(file);
}

/* weights_shipped trusts them. */
TEST(the_shipped_files_match_their_checksums)
{
    int count = 0;
    for (const Asset *asset = assets; asset->path; asset++) {
        if (!strstr(asset->path, ".weights"))
            continue;
        size_t end = asset_size(asset) - 8;
        assert_int_equal(weights_get((const uint8_t *)asset->bytes + end, 8),
                         hash_bytes(HASH_START, asset->bytes, end));
        count++;
    }
    assert_true(count >= 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layout_is_the_documented_one),
        cmocka_unit_test(a_later_reader_takes_it_whatever_the_ignored_rules),
        cmocka_unit_test(any_damage_is_refused),
        cmocka_unit_test(a_sound_file_for_something_else_says_what_differs),
        cmocka_unit_test(a_rule_that_the_file_lacks_has_its_default),
        cmocka_unit_test(a_new_rule_is_remembered_unless_it_has_its_default),
        cmocka_unit_test(a_released_file_of_layout_2_opens),
        cmocka_unit_test(the_shipped_files_match_their_checksums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
