#include "sim/results/target_row.h"

enum { READ_ONLY = 8, FIGURE = READ | NOT_NEGATIVE };

#define FIELD(type, name) COLUMN_##type, .offset = offsetof(TargetRow, name)

const CsvColumn target_row_columns[] = {
    {"on_target", FIELD(TEXT, on_target), READ, READ_ONLY},
    {"stronger", FIELD(TEXT, stronger), READ, READ_ONLY},
    {"target_metric", FIELD(TEXT, metric), READ},
    {"target_statistic", FIELD(TEXT, statistic), READ},
    {"target_low", FIELD(REAL, low), FIGURE},
    {"target_high", FIELD(REAL, high), FIGURE},
    {"target_value", FIELD(REAL, value), FIGURE},
    {"seconds_per_move", FIELD(REAL, seconds_per_move), FIGURE, TARGET_HAS_PACE},
    {"each", FIELD(TEXT, each), READ, TARGET_HAS_EACH},
    {"levers", FIELD(TEXT, levers), READ, TARGET_HAS_EACH},
    {"limit", FIELD(TEXT, limit), READ, TARGET_HAS_EACH},
    {"after", FIELD(ESTIMATE, after.estimate), FIGURE, TARGET_HAS_EACH, "after_"},
    {"after_is", FIELD(TEXT, after.is), READ, TARGET_HAS_EACH},
    {"stronger_after", FIELD(ESTIMATE, stronger_after.estimate), FIGURE, TARGET_HAS_EACH,
     "stronger_after_"},
    {"stronger_after_is", FIELD(TEXT, stronger_after.is), READ, TARGET_HAS_EACH},
    {"before_rules", FIELD(TEXT, before_rules), READ, TARGET_HAS_EACH},
    {"before", FIELD(ESTIMATE, before.estimate), FIGURE, TARGET_HAS_EACH, "before_"},
    {"before_is", FIELD(TEXT, before.is), READ, TARGET_HAS_EACH},
    {"stronger_before", FIELD(ESTIMATE, stronger_before.estimate), FIGURE, TARGET_HAS_EACH,
     "stronger_before_"},
    {"stronger_before_is", FIELD(TEXT, stronger_before.is), READ, TARGET_HAS_EACH},
    {"ceiling", FIELD(REAL, ceiling), FIGURE, TARGET_HAS_CEILING},
    {0},
};
