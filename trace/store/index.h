/* A mapped index file. Any number of threads may read one.
 *
 * Opening checks the header and the catalogue, and each page is checked when it is read. A page that fails reads as
 * empty and marks the index as damaged, so look at that mark before trusting a result. */
#pragma once

#include <stdatomic.h>

#include "base/file.h"
#include "trace/store/layout.h"

typedef struct rs_index {
    rs_mapping file;
    const rs_index_header *header;
    const rs_rank *ranks;
    const rs_location_record *locations;
    const rs_track_record *lanes;
    const rs_region_record *regions;
    const rs_place_record *places;
    uint32_t place_count;
    const rs_counter_record *counters;
    const rs_series_record *series;
    const uint32_t *cells;
    const rs_marker_record *markers;
    size_t marker_count;
    const rs_communicator_record *communicators;
    uint32_t communicator_count;
    const rs_rank_run *members;
    const char *texts;
    const rs_band_record *bands;
    const rs_track_record *tiles;
    const rs_track_record *digests;
    char *path; /* of the file, if the store has opened it */
    atomic_bool damaged;
    bool fresh; /* this process built it */
} rs_index;

#define RS_ANY_IDENTITY 0

/* Null if the file is missing, damaged, or the index of something else. */
rs_index *rs_index_open(const char *path, uint64_t identity);
rs_index *rs_index_map(int descriptor, uint64_t identity);
void rs_index_destroy(rs_index **index);

static inline const rs_summary *rs_index_summary(const rs_index *index)
{
    return &index->header->summary;
}

/* False, with an error of the kind RS_ERROR_DAMAGED, once a page has failed its check. */
bool rs_index_sound(const rs_index *index, rs_error *error);

/* Here and in tracks, times count from the trace's first event. */
rs_region rs_index_region(const rs_index *index, uint32_t region);
rs_code_place rs_index_place(const rs_index *index, uint32_t place);
rs_location rs_index_location(const rs_index *index, uint32_t location);
rs_communicator_facts rs_index_communicator(const rs_index *index, uint32_t communicator);

/* The number of the communicator that a need names, or RS_NONE. It looks through all of them. */
uint32_t rs_index_find_communicator(const rs_index *index, uint64_t identity);
