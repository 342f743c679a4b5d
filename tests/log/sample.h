/* Made-up recordings, and reading one back whole. */
#pragma once

#include "trace/definitions.h"
#include "trace/event.h"
#include "trace/log/section.h"

typedef RS_ARRAY(rs_event) event_list;

typedef struct contents {
    bool opened;
    rs_error error;
    rs_definitions definitions;
    event_list *events; /* for each location, without the problems */
    uint64_t problems[RS_PROBLEM_COUNT];
} contents;

/* Criterion fixtures: each test works in an empty folder of its own. */
void enter_scratch_folder(void);
void leave_scratch_folder(void);

uint64_t next_random(uint64_t *seed);

/* So many ranks, each with so many random events of every kind. */
contents sample_make(uint32_t ranks, size_t events, uint64_t seed);

/* Writes the locations' events interleaved. */
void sample_write(const contents *sample, const char *path);

contents contents_read(const char *path);
void contents_release(contents *read);

/* Whether `part` is the beginning of `whole`, or all of it. */
bool events_begin(const event_list *part, const event_list *whole);
void expect_same_events(const contents *read, const contents *sample);

rs_log_bytes file_load(const char *path);
void file_store(const char *path, const void *bytes, size_t size);
