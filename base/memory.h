/* Allocation, growing arrays and arenas.
 *
 * Running out of memory ends the program with a message, so nothing here returns null. A size that a file merely
 * claims must therefore be checked before it gets here.
 *
 * Ownership, for the whole project: `rs_x_destroy` takes the pointer's address, accepts null and clears it.
 * `rs_x_release` frees what a struct owns and leaves it zero, and the zero struct is valid and empty. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

/* Zeroed. Release with free(). */
void *rs_allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *rs_reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* The same for a large table that is read in no order: it gets huge pages where the system has them. */
void *rs_allocate_table(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

#define RS_NEW(type, count) ((type *)rs_allocate(count, sizeof(type)))

#define RS_ARRAY(type)                                        \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count;                                         \
        size_t capacity;                                      \
    }

void *rs_array_grow(void *items, size_t *capacity, size_t needed, size_t size) __attribute__((returns_nonnull));

#define RS_ARRAY_RESERVE(array, needed)                                                                      \
    do {                                                                                                     \
        if ((needed) > (array).capacity || !(array).items)                                                   \
            (array).items =                                                                                  \
                rs_array_grow((array).items, &(array).capacity, needed, sizeof(__typeof__(*(array).items))); \
    } while (0)

/* The item is the last argument, so it may be a compound literal. */
#define RS_ARRAY_PUSH(array, ...)                     \
    do {                                              \
        RS_ARRAY_RESERVE(array, (array).count + 1);   \
        (array).items[(array).count] = (__VA_ARGS__); \
        (array).count++;                              \
    } while (0)

#define RS_ARRAY_SORT(array, compare)                                                         \
    do {                                                                                      \
        if ((array).count > 1)                                                                \
            qsort((array).items, (array).count, sizeof(__typeof__(*(array).items)), compare); \
    } while (0)

static inline size_t rs_count_below(const void *items, size_t count, size_t size, const void *key,
                                    int (*compare)(const void *, const void *))
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare((const char *)items + middle * size, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* How many items of a sorted array come before the one that `key` points to. */
#define RS_ARRAY_BELOW(array, key, compare) \
    rs_count_below((array).items, (array).count, sizeof *(array).items, key, compare)

#define RS_ARRAY_RELEASE(array) \
    do {                        \
        free((array).items);    \
        (array).items = NULL;   \
        (array).count = 0;      \
        (array).capacity = 0;   \
    } while (0)

/* Memory that is freed all at once. One thread at a time. */
typedef struct rs_arena {
    struct rs_arena_block *newest;
} rs_arena;

/* Zeroed, and aligned for any type. */
void *rs_arena_allocate(rs_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
char *rs_arena_text(rs_arena *arena, const char *text, size_t length);
char *rs_arena_format(rs_arena *arena, const char *format, ...) RS_PRINTF(2);
void rs_arena_release(rs_arena *arena);

#define RS_ARENA_NEW(arena, type, count) ((type *)rs_arena_allocate(arena, count, sizeof(type)))

/* A new string. Release with free(). */
char *rs_text_new(const char *format, ...) RS_PRINTF(1) __attribute__((malloc, returns_nonnull));
