/* The bytes of an index file: a header, the tracks' pages and directories in any order, and the catalogue.
 *
 * An index is a cache. Any change here, or to what indexing computes, raises the version, and old ones are rebuilt. */
#pragma once

#include "trace/store/rows.h"
#include "trace/summary.h"

#define RS_INDEX_MAGIC "RKSINDEX"
enum { RS_INDEX_VERSION = 39 };

/* A directory lists a track's pages. One of more than this many entries is cut into parts of that size, and the track
 * then points at the list of the parts' offsets. */
enum { RS_DIRECTORY_PART = 256 };

typedef struct rs_directory_entry {
    rs_time first; /* the time of the page's first row, on the reader's clock */
    uint64_t offset;
    uint64_t sums[RS_SUMS]; /* over the pages before, modulo 2^64: differences are exact */
    uint32_t size;
    uint32_t check; /* rs_directory_check */
} rs_directory_entry;

typedef struct rs_track_record {
    uint64_t rows;
    uint64_t directory;
} rs_track_record;

/* Names are offsets into the catalogue's texts. */
typedef struct rs_location_record {
    rs_window extent; /* on the reader's clock; from > to without events */
    uint64_t name;
    uint64_t node;
    uint64_t first_lane;
    uint32_t lane_count;
    uint32_t rank;
    rs_track_record tracks[RS_FIXED_TRACKS];
} rs_location_record;

typedef struct rs_region_record {
    uint64_t name;
    uint64_t group;
    uint32_t weight;
    uint32_t visited;
    uint64_t calls;
    uint64_t place; /* or RS_NONE */
} rs_region_record;

typedef struct rs_place_record {
    uint64_t file;
    uint64_t function;
    uint32_t first_line;
    uint32_t last_line;
} rs_place_record;

typedef struct rs_communicator_record {
    uint64_t identity; /* in the trace */
    uint64_t name;
    uint64_t first_run; /* of its members */
    uint32_t run_count;
    uint32_t size;
} rs_communicator_record;

typedef struct rs_counter_record {
    uint64_t name;
    uint64_t unit;
    uint32_t kind;
    uint32_t timing;
} rs_counter_record;

/* The samples of one counter from one source. */
typedef struct rs_series_record {
    uint32_t rank;
    uint32_t counter;
    uint64_t location; /* where it was measured; for a sensor that is no thread or device, the rank's main thread */
    rs_track_record samples;
} rs_series_record;

typedef struct rs_marker_record {
    rs_time time; /* from the trace's first event, and within the trace */
    uint64_t name;
    uint32_t location; /* RS_NONE for the whole run */
    uint32_t unused;
} rs_marker_record;

/* A band's levels of tiles, from the lowest that it has. */
typedef struct rs_band_record {
    uint64_t first_track;
    uint32_t lowest_level;
    uint32_t level_count;
} rs_band_record;

/* The catalogue is these arrays. */
typedef enum rs_section {
    RS_SECTION_RANKS,         /* rs_rank */
    RS_SECTION_LOCATIONS,     /* rs_location_record */
    RS_SECTION_LANES,         /* rs_track_record */
    RS_SECTION_REGIONS,       /* rs_region_record */
    RS_SECTION_PLACES,        /* rs_place_record */
    RS_SECTION_COUNTERS,      /* rs_counter_record */
    RS_SECTION_SERIES,        /* rs_series_record, by rank and counter */
    RS_SECTION_CELLS,         /* uint32_t: each rank's cell in the declared grid, or RS_NONE; empty without a grid */
    RS_SECTION_MARKERS,       /* rs_marker_record, by time */
    RS_SECTION_COMMUNICATORS, /* rs_communicator_record */
    RS_SECTION_MEMBERS,       /* rs_rank_run */
    RS_SECTION_TEXTS,         /* strings, each with its zero */
    RS_SECTION_BANDS,         /* rs_band_record */
    RS_SECTION_TILES,         /* rs_track_record */
    RS_SECTION_DIGESTS,       /* rs_track_record: for each location, of its states and then of its lanes */
    RS_SECTIONS,
} rs_section;

typedef struct rs_section_record {
    uint64_t offset;
    uint64_t size;
    uint64_t check;
} rs_section_record;

typedef struct rs_index_header {
    char magic[8];
    uint64_t version;
    uint64_t identity; /* of the trace's contents and the options that it was read with */
    uint64_t path;     /* of the trace when it was indexed, in the texts */
    uint64_t file_size;
    rs_time origin; /* the trace's first event, on the reader's clock */
    rs_summary summary;
    rs_grid_shape grid; /* as the program declared it */
    uint32_t counter_count;
    rs_track_record abnormal;
    rs_section_record sections[RS_SECTIONS];
    uint64_t check; /* of all the bytes before it */
} rs_index_header;

_Static_assert(sizeof(rs_directory_entry) == 64, "an entry is one cache line");
_Static_assert(sizeof(rs_location_record) == 48 + 16 * RS_FIXED_TRACKS, "records have no padding");
_Static_assert(sizeof(rs_summary) == 392 + 8 * RS_PROBLEM_COUNT, "the summary has no padding");

static inline uint64_t rs_first_digest(const rs_location_record *record, uint32_t location)
{
    return record->first_lane + location;
}

uint64_t rs_index_check(const void *bytes, size_t size);

/* Covers the entry, its place in the directory and its page. */
uint32_t rs_directory_check(const rs_directory_entry *entry, uint64_t page, const unsigned char *bytes);
