/* Sets of cells on a square of SIDE columns: a vector lane per column, a bit per row.
 * Cell = column * SIDE + level, and level 0 is the bottom. */
#pragma once

#include <string.h>

#include "engine/bits.h"
#include "engine/engine.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#if KERNEL_WIDTH == 16
typedef uint16_t Column;
#elif KERNEL_WIDTH == 32
typedef uint32_t Column;
#else
typedef uint64_t Column;
#endif

#ifdef __AVX2__
enum { PART_BYTES = 32 };
#else
enum { PART_BYTES = 16 };
#endif

enum {
    SIDE = KERNEL_WIDTH,
    BITS = SIDE * SIDE,
    WORDS = BITS / 64,
    PARTS = BITS / 8 / PART_BYTES,
    LANES = SIDE / PARTS,
};

/* As many columns as one register holds. */
typedef Column Part __attribute__((vector_size(PART_BYTES)));

typedef struct {
    Part part[PARTS];
} Cells;

#define NO_CELLS ((Cells){{{0}}})
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_PART(i) _Pragma("GCC unroll 2") for (int i = 0; (i) < PARTS; (i)++)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_WORD(i) _Pragma("GCC unroll 4") for (int i = 0; (i) < WORDS; (i)++)

/* Wide sets live in memory anyway, and inlining them only slows the build. */
#if KERNEL_WIDTH == 16
#define NARROW_INLINE ALWAYS_INLINE
#else
#define NARROW_INLINE NEVER_INLINE
#endif

/* The last lane of `low`, then all but the last of `high`. */
ALWAYS_INLINE Part part_after(Part low, Part high)
{
#if defined(__AVX2__)
    __m256i middle = _mm256_permute2x128_si256((__m256i)low, (__m256i)high, 0x21);
    return (Part)_mm256_alignr_epi8((__m256i)high, middle, 16 - SIDE / 8);
#elif defined(__SSE2__)
    return (Part)(_mm_slli_si128((__m128i)high, SIDE / 8) |
                  _mm_srli_si128((__m128i)low, 16 - SIDE / 8));
#else
    Part both[2] = {low, high};
    memcpy(&low, (char *)both + PART_BYTES - SIDE / 8, PART_BYTES);
    return low;
#endif
}

/* All but the first lane of `low`, then the first of `high`. */
ALWAYS_INLINE Part part_before(Part low, Part high)
{
#if defined(__AVX2__)
    __m256i middle = _mm256_permute2x128_si256((__m256i)low, (__m256i)high, 0x21);
    return (Part)_mm256_alignr_epi8(middle, (__m256i)low, SIDE / 8);
#elif defined(__SSE2__)
    return (Part)(_mm_srli_si128((__m128i)low, SIDE / 8) |
                  _mm_slli_si128((__m128i)high, 16 - SIDE / 8));
#else
    Part both[2] = {low, high};
    memcpy(&low, (char *)both + SIDE / 8, PART_BYTES);
    return low;
#endif
}

ALWAYS_INLINE bool part_any(Part part)
{
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)part, (__m256i)part);
#else
    uint64_t half[2];
    memcpy(half, &part, sizeof half);
    return (half[0] | half[1]) != 0;
#endif
}

/* One byte in each lane. */
ALWAYS_INLINE Part part_of_bytes(const int8_t *bytes)
{
#if defined(__AVX2__) && KERNEL_WIDTH == 16
    return (Part)_mm256_cvtepi8_epi16(_mm_loadu_si128((const void *)bytes));
#else
    int8_t narrow __attribute__((vector_size(LANES)));
    memcpy(&narrow, bytes, LANES);
    return __builtin_convertvector(narrow, Part);
#endif
}

/* In each lane of part i, the number of its column. */
ALWAYS_INLINE Part part_columns(int i)
{
    static const int8_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return part_of_bytes(lanes) + (Column)(i * LANES);
}

/* The column without the bits of `gone`, and with those above them moved down. */
ALWAYS_INLINE Column column_without(Column column, Column gone)
{
#ifdef __BMI2__
    if (!bits_bmi2_is_slow)
        return (Column)_pext_u64(column, ~(uint64_t)gone);
#endif
    uint64_t bits = column;
    for (uint64_t rest = gone; rest; rest = (rest & (rest - 1)) >> 1) {
        uint64_t below = (rest - 1) & ~rest;
        bits = (bits & below) | (bits >> 1 & ~below);
    }
    return (Column)bits;
}

/* Part i of the set moved one column to the right, and to the left. */
ALWAYS_INLINE Part cells_part_right(const Cells *set, int i)
{
    return part_after(i > 0 ? set->part[i - 1] : (Part){0}, set->part[i]);
}

ALWAYS_INLINE Part cells_part_left(const Cells *set, int i)
{
    return part_before(set->part[i], i < PARTS - 1 ? set->part[i + 1] : (Part){0});
}

ALWAYS_INLINE Column cells_column(const Cells *set, int col)
{
    Column column;
    memcpy(&column, (const Column *)set + col, sizeof column);
    return column;
}

ALWAYS_INLINE void cells_set_column(Cells *set, int col, Column column)
{
    memcpy((Column *)set + col, &column, sizeof column);
}

ALWAYS_INLINE uint64_t cells_word(const Cells *set, int i)
{
    uint64_t word;
    memcpy(&word, (const uint64_t *)set + i, sizeof word);
    return word;
}

ALWAYS_INLINE bool cells_has(const Cells *set, Cell cell)
{
    return cells_word(set, cell >> 6) >> (cell & 63) & 1;
}

ALWAYS_INLINE Cells cells_of(Cell cell)
{
    Cells set = NO_CELLS;
#if defined(__AVX2__) && KERNEL_WIDTH == 16 /* A shift by more than 31, or less than 0, gives 0. \
                                             */
    __m256i starts = _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
    set.part[0] = (Part)_mm256_sllv_epi32(_mm256_set1_epi32(1),
                                          _mm256_sub_epi32(_mm256_set1_epi32(cell), starts));
#else
    cells_set_column(&set, cell / SIDE, (Column)((Column)1 << cell % SIDE));
#endif
    return set;
}

ALWAYS_INLINE Cells cells_and(Cells a, Cells b)
{
    EACH_PART (i)
        a.part[i] &= b.part[i];
    return a;
}

ALWAYS_INLINE Cells cells_or(Cells a, Cells b)
{
    EACH_PART (i)
        a.part[i] |= b.part[i];
    return a;
}

ALWAYS_INLINE Cells cells_without(Cells a, Cells b)
{
    EACH_PART (i)
        a.part[i] &= ~b.part[i];
    return a;
}

ALWAYS_INLINE Cells cells_in_column(Cells set, int col)
{
    EACH_PART (i)
        set.part[i] &= (Part)(part_columns(i) == (Column)col);
    return set;
}

ALWAYS_INLINE bool cells_any(const Cells *set)
{
    Part any = {0};
    EACH_PART (i)
        any |= set->part[i];
    return part_any(any);
}

ALWAYS_INLINE int cells_count(const Cells *set)
{
    int count = 0;
    EACH_WORD (i)
        count += bits_count(cells_word(set, i));
    return count;
}

/* Bit c says whether the set has the bottom cell of column c. */
ALWAYS_INLINE uint64_t cells_floor(const Cells *set)
{
#if defined(__AVX2__) && KERNEL_WIDTH == 16
    __m256i signs = (__m256i)(set->part[0] << 15);
    return (uint32_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(signs), _mm256_extracti128_si256(signs, 1)));
#else
    uint64_t floor = 0;
    for (int col = 0; col < SIDE; col++)
        floor |= (uint64_t)(cells_column(set, col) & 1) << col;
    return floor;
#endif
}

/* Bit c says whether the set has any cell of column c. */
ALWAYS_INLINE uint64_t cells_columns(const Cells *set)
{
    Cells filled;
    EACH_PART (i)
        filled.part[i] = (Part)(set->part[i] != 0);
    return cells_floor(&filled);
}

/* Cell number `rank` of the set, counted from 0. There must be one. */
ALWAYS_INLINE Cell cells_select(const Cells *set, int rank)
{
    int word = 0, skipped = 0, total = 0;
    /* Masks, not branches: which word it is cannot be predicted. */
    EACH_WORD (i) {
        int count = bits_count(cells_word(set, i));
        total += count;
        int further = i < WORDS - 1 ? ~((rank - total) >> 31) : 0;
        skipped += count & further;
        word -= further;
    }
    return 64 * word + bits_select(cells_word(set, word), rank - skipped);
}

/* The lowest cell of the leftmost column. There must be one. */
ALWAYS_INLINE Cell cells_first(const Cells *set)
{
#if defined(__AVX2__) && KERNEL_WIDTH == 16
    __m256i none = _mm256_cmpeq_epi64((__m256i)set->part[0], _mm256_setzero_si256());
    int i = bits_first(~(uint64_t)_mm256_movemask_pd((__m256d)none)) & 3;
#else
    int i = 0;
    while (i < WORDS - 1 && !cells_word(set, i))
        i++;
#endif
    return 64 * i + bits_first(cells_word(set, i));
}

/* Writes the cells in order, and returns their number. */
static inline int cells_list(const Cells *set, Cell *list)
{
    int count = 0;
    for (int i = 0; i < WORDS; i++)
        for (uint64_t word = cells_word(set, i); word; word &= word - 1)
            list[count++] = 64 * i + bits_first(word);
    return count;
}

enum { LIST_SLACK = 8 };

/* The same with fewer branches to guess wrong, but it may write LIST_SLACK numbers too many. */
ALWAYS_INLINE int cells_list_fast(const Cells *set, Cell *list)
{
    int count = 0;
    EACH_WORD (i) {
        uint64_t word = cells_word(set, i);
        Cell *next = &list[count];
        count += bits_count(word);
        do {
            UNROLL(8)
            for (int k = 0; k < LIST_SLACK; k++, word &= word - 1)
                *next++ = 64 * i + bits_first(word | UINT64_C(1) << 63);
        } while (word);
    }
    return count;
}
