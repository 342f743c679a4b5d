/* Reads one track of an index, a page or a row at a time. */
#pragma once

#include "trace/store/index.h"
#include "trace/store/page.h"

typedef struct rs_track {
    rs_index *index;
    rs_track_kind kind;
    uint64_t rows;
    uint64_t pages;
    uint64_t directory;
} rs_track;

rs_track rs_track_of(rs_index *index, uint32_t location, rs_track_kind kind);
rs_track rs_track_of_lane(rs_index *index, uint32_t location, uint32_t depth);
rs_track rs_track_of_tiles(rs_index *index, uint64_t band, unsigned level);       /* empty if that level is not kept */
rs_track rs_track_of_digests(rs_index *index, uint32_t location, uint32_t depth); /* RS_NONE: of the states */
rs_track rs_track_of_abnormal(rs_index *index);
rs_track rs_track_of_samples(rs_index *index, const rs_series_record *series);

/* The last page that begins before `time`, or else the first. No row before it reaches that time. The search starts
 * at page `from`, and costs the logarithm of the distance. */
uint64_t rs_track_seek(const rs_track *track, rs_time time, uint64_t from);

/* When the page begins: INT64_MAX past the last one. */
rs_time rs_track_page_start(const rs_track *track, uint64_t page);

/* The sums over all pages before this one, which must exist. Trust them once the page has been read. */
const uint64_t *rs_track_sums_before(const rs_track *track, uint64_t page);

/* The decoded rows of one page, each rs_track_columns wide. */
typedef struct rs_page {
    size_t count;
    size_t columns;
    int64_t values[RS_PAGE_ROWS * RS_PAGE_COLUMNS];
} rs_page;

enum { RS_ALL_COLUMNS = RS_PAGE_COLUMNS };

/* Marks the index if the page or its entry is damaged, as reading it would. */
void rs_track_check(const rs_track *track, uint64_t page);

/* Decodes the first `columns` fields of each row. */
void rs_track_read(const rs_track *track, uint64_t page, size_t columns, rs_page *rows);

static inline const void *rs_page_row(const rs_page *page, size_t row)
{
    return page->values + row * page->columns;
}

/* How many rows begin before `time`. */
uint64_t rs_track_count_before(const rs_track *track, rs_time time);

/* The sums of a track of intervals, clipped to the window. */
void rs_track_total(const rs_track *track, rs_window window, uint64_t sums[RS_SUMS]);

typedef struct rs_cursor {
    rs_track track;
    uint64_t page;
    size_t row;
    rs_page rows;
} rs_cursor;

/* Stands at no row, and reads nothing until it is opened. */
static inline void rs_cursor_prepare(rs_cursor *cursor, rs_track track)
{
    cursor->track = track;
    cursor->row = cursor->rows.count = 0;
}

/* Stands at the first row that begins at `time` or later, or ends after it. */
void rs_cursor_open(rs_cursor *cursor, rs_track track, rs_time time);

/* The same, forward from where it stands. */
void rs_cursor_skip(rs_cursor *cursor, rs_time time);

/* Stands at the row of that number. */
void rs_cursor_open_at(rs_cursor *cursor, rs_track track, uint64_t row);

/* The present row, or null at the end. It is valid until the cursor moves. */
static inline const void *rs_cursor_row(const rs_cursor *cursor)
{
    return cursor->row < cursor->rows.count ? rs_page_row(&cursor->rows, cursor->row) : NULL;
}

/* How many rows come before the present one. */
static inline uint64_t rs_cursor_number(const rs_cursor *cursor)
{
    return RS_MIN(cursor->page * RS_PAGE_ROWS + cursor->row, cursor->track.rows);
}

void rs_cursor_turn_page(rs_cursor *cursor);

static inline const void *rs_cursor_next(rs_cursor *cursor)
{
    if (++cursor->row == cursor->rows.count)
        rs_cursor_turn_page(cursor);
    return rs_cursor_row(cursor);
}
