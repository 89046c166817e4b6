/* Decoding and measuring text, in the C locale. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/json.h"
#include "sim/base/table.h"
#include "sim/base/unicode.h"
#include "tests/support/unit.h"

static void check_decoded(const char *bytes, size_t size, const char *wanted)
{
    Text text = {0};
    Error error;
    text_add_bytes(&text, bytes, size);
    assert_true(unicode_decode(&text, &error));
    assert_string_equal(text.bytes, wanted);
    text_free(&text);
}

#define CHECK_DECODED(bytes, wanted) check_decoded(bytes, sizeof(bytes) - 1, wanted)

TEST(each_encoding_gives_utf8)
{
    CHECK_DECODED("", "");
    CHECK_DECODED("é🍋", "é🍋");
    CHECK_DECODED("\xef\xbb\xbfé", "é");
    CHECK_DECODED("\xe9\x80", "é€");
    CHECK_DECODED("\xff\xfe\xe9\0\x3c\xd8\x4b\xdf", "é🍋");
    CHECK_DECODED("\xfe\xff\0\xe9", "é");
    CHECK_DECODED("x\0y\0", "xy");
    CHECK_DECODED("\0x\0y", "xy");
}

TEST(a_damaged_character_spoils_no_other)
{
    CHECK_DECODED("\xef\xbb\xbfé\xffé", "é\ufffdé");
    CHECK_DECODED("\xff\xfe\x3c\xd8x\0\n", "\ufffdx");
}

TEST(a_long_file_is_decoded_whole)
{
    Text bytes = {0}, wanted = {0};
    for (int i = 0; i < 50000; i++) {
        text_add(&bytes, "\x80");
        text_add(&wanted, "€");
    }
    check_decoded(bytes.bytes, bytes.size, wanted.bytes);
    text_free(&bytes);
    text_free(&wanted);
}

TEST(json_escapes_are_utf16)
{
    const char *quoted = "\"\\u00e9\\ud83c\\udf4bx\\ud83c\"";
    Json json = {.start = quoted, .at = quoted};
    Text text = {0};
    json_string(&json, &text);
    assert_false(json.broken);
    assert_string_equal(text.bytes, "é🍋x\ufffd");
    text_free(&text);
}

TEST(tables_line_up_with_wide_names_and_the_locale_stays)
{
    Text table = {0};
    size_t longest = MB_CUR_MAX;
    Text cells = {0};
    text_add(&cells, "name\tturns\n貪欲法\t1\ne\u0301\t22\n");
    table_align(&table, &cells);
    assert_string_equal(table.bytes, "name    turns\n貪欲法      1\ne\u0301          22\n");
    assert_string_equal(setlocale(LC_ALL, NULL), "C");
    assert_int_equal(MB_CUR_MAX, longest);
    text_free(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_encoding_gives_utf8),
        cmocka_unit_test(a_damaged_character_spoils_no_other),
        cmocka_unit_test(a_long_file_is_decoded_whole),
        cmocka_unit_test(json_escapes_are_utf16),
        cmocka_unit_test(tables_line_up_with_wide_names_and_the_locale_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
