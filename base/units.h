/* The quantities that every layer shares. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Nanoseconds. Subtract a nearby origin before converting one to a float, which loses them past 16 ms. */
typedef int64_t rs_time;

/* A sum of times over many ranks, which can pass 64 bits. */
__extension__ typedef __int128 rs_time_sum;

#define RS_MICROSECOND INT64_C(1000)
#define RS_MILLISECOND INT64_C(1000000)
#define RS_SECOND INT64_C(1000000000)

#define RS_KIB (UINT64_C(1) << 10)
#define RS_MIB (UINT64_C(1) << 20)
#define RS_GIB (UINT64_C(1) << 30)

/* The times from `from` up to, and without, `to`. */
typedef struct rs_window {
    rs_time from;
    rs_time to;
} rs_window;

/* These evaluate their arguments more than once. */
#define RS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define RS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define RS_CLAMP(value, low, high) RS_MIN(RS_MAX(value, low), high)

#define RS_COUNT(array) (sizeof(array) / sizeof((array)[0])) /* NOLINT(bugprone-sizeof-expression) */

/* For qsort and bsearch: the lowest first. */
static inline int rs_compare_uint32(const void *one, const void *other)
{
    return RS_COMPARE(*(const uint32_t *)one, *(const uint32_t *)other);
}

static inline int rs_compare_uint64(const void *one, const void *other)
{
    return RS_COMPARE(*(const uint64_t *)one, *(const uint64_t *)other);
}

/* How many bits the number needs. */
static inline unsigned rs_bit_width(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static inline double rs_seconds(rs_time time)
{
    return (double)time / (double)RS_SECOND;
}

static inline rs_time rs_window_length(rs_window window)
{
    return window.to - window.from;
}

/* How much of `from` to `to` lies in the window. */
static inline rs_time rs_window_overlap(rs_window window, rs_time from, rs_time to)
{
    rs_time length = RS_MIN(to, window.to) - RS_MAX(from, window.from);
    return RS_MAX(length, 0);
}

/* The shortest window that holds both. */
static inline rs_window rs_window_hull(rs_window one, rs_window other)
{
    return (rs_window){RS_MIN(one.from, other.from), RS_MAX(one.to, other.to)};
}

/* Where part `index` begins when the window is cut into `parts` equal parts. */
static inline rs_time rs_window_edge(rs_window window, uint64_t index, uint64_t parts)
{
    return window.from + (rs_time)((rs_time_sum)(window.to - window.from) * index / parts);
}
