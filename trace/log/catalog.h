/* What a recording says apart from its events, and the definition records that hold it. The zero value is empty. */
#pragma once

#include "trace/definitions.h"
#include "trace/log/section.h"

/* A straight line from the ticks of one clock domain to the recording's time. */
typedef struct rs_log_clock {
    uint64_t origin_ticks;
    rs_time origin;
    uint64_t rate; /* see RS_LOG_RATE_SHIFT */
} rs_log_clock;

typedef struct rs_log_domain {
    rs_log_clock clock;       /* corrected, where its offset was measured */
    rs_log_clock uncorrected; /* as its own node has it, from the same ticks; the rate is 0 where that is the same */
    rs_time uncertainty;      /* half the round trip; 0 if nothing was measured */
} rs_log_domain;

/* What a key of the records stands for. */
typedef struct rs_log_name {
    uint64_t key;
    uint32_t kind;    /* rs_log_name_kind */
    uint32_t line;    /* 0 if unknown */
    const char *text; /* the name, or at an address the function's; may be empty */
    const char *file; /* the source's; without a line, the program's or library's with the offset; may be empty */
} rs_log_name;

#define RS_LOG_NANOSECONDS ((rs_log_clock){.rate = UINT64_C(1) << RS_LOG_RATE_SHIFT})

/* The events of one thread. */
typedef struct rs_log_stream {
    const char *name;
    const char *node;
    uint32_t rank;
    uint32_t thread; /* only in a live recording, where it names the file */
    uint32_t clock;
    uint32_t flags;
    uint64_t chunks; /* not stored: about how many there are to read */
} rs_log_stream;

/* Records refer to regions, clocks and streams by their places in these arrays. */
typedef struct rs_log_catalog {
    uint32_t rank_count;
    bool live; /* not stored: its streams may name what is not listed yet */
    rs_run_facts facts;
    uint64_t problems[RS_PROBLEM_COUNT];
    RS_ARRAY(rs_region_definition) regions;
    RS_ARRAY(rs_counter_definition) counters;
    RS_ARRAY(rs_log_name) names;
    RS_ARRAY(rs_log_domain) clocks;
    RS_ARRAY(rs_log_stream) streams;
    rs_arena texts;
} rs_log_catalog;

/* Hands over the contents of the definition sections. False if the sink stopped. */
bool rs_log_catalog_encode(const rs_log_catalog *catalog, rs_log_chunk_sink *sink);

/* Adds what a definition section holds. The RUN record comes last, so that a rank count shows the catalog to be whole.
 * False if the records are damaged. */
bool rs_log_catalog_decode(rs_log_catalog *catalog, const unsigned char *records, size_t size);

void rs_log_catalog_release(rs_log_catalog *catalog);

/* Both are kept within RS_TIME_LIMIT. */
static inline rs_time rs_log_clock_span(const rs_log_clock *clock, int64_t ticks)
{
    if (clock->rate == RS_LOG_NANOSECONDS.rate)
        return RS_CLAMP(ticks, -RS_TIME_LIMIT, RS_TIME_LIMIT);
    rs_time_sum span = (rs_time_sum)ticks * clock->rate >> RS_LOG_RATE_SHIFT;
    return (rs_time)RS_CLAMP(span, -RS_TIME_LIMIT, RS_TIME_LIMIT);
}

static inline rs_time rs_log_clock_time(const rs_log_clock *clock, uint64_t ticks)
{
    rs_time time = clock->origin + rs_log_clock_span(clock, (int64_t)(ticks - clock->origin_ticks));
    return RS_CLAMP(time, -RS_TIME_LIMIT, RS_TIME_LIMIT);
}
