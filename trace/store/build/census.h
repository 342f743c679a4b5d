/* Learns the communicators and their members from the events, and numbers them. */
#pragma once

#include "trace/store/build/builder.h"

/* The communicators that one location has used. The zero value is empty. */
typedef struct rs_census {
    rs_map seen;
    uint64_t latest;
} rs_census;

/* A location enrols its rank in the first so many only, which bounds the memory for a program that makes no end of
 * them. */
void rs_census_take(rs_census *census, rs_worker *worker, uint32_t rank, const rs_event *event);
void rs_census_release(rs_census *census);

/* Once all locations are read: fills the builder's communicators and members. */
void rs_census_conclude(rs_builder *builder);

/* As rows hold it. */
int64_t rs_census_number(const rs_builder *builder, int64_t identity);
