#include "reduce/sweep/reader.h"

#include "base/map.h"
#include "trace/store/digests.h"

enum { CACHED_PAGES = 512 };

typedef struct cached_page {
    uint64_t directory; /* tells the track */
    uint64_t number;
    rs_page rows;
} cached_page;

struct rs_reader {
    rs_index *index;
    cached_page pages[CACHED_PAGES];
};

rs_reader *rs_reader_create(rs_index *index)
{
    rs_reader *reader = RS_NEW(rs_reader, 1);
    reader->index = index;
    return reader;
}

void rs_reader_destroy(rs_reader **reader)
{
    free(*reader);
    *reader = NULL;
}

/* Valid until the next page is asked for. */
static const rs_page *page_of(rs_reader *reader, const rs_track *track, uint64_t number)
{
    cached_page *cached = &reader->pages[(rs_hash_mix(0, track->directory) + number) % CACHED_PAGES];
    if (cached->directory != track->directory || cached->number != number) {
        rs_track_read(track, number, RS_ALL_COLUMNS, &cached->rows);
        cached->directory = track->directory;
        cached->number = number;
    }
    return &cached->rows;
}

static size_t rows_before(const rs_page *page, rs_time time)
{
    size_t low = 0;
    for (size_t high = page->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (*(const rs_time *)rs_page_row(page, middle) < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t rs_reader_waits_before(rs_reader *reader, uint32_t location, rs_time time)
{
    rs_track waits = rs_track_of(reader->index, location, RS_TRACK_WAITS);
    uint64_t number = rs_track_seek(&waits, time, 0);
    return number * RS_PAGE_ROWS + rows_before(page_of(reader, &waits, number), time);
}

rs_wait_row rs_reader_wait(rs_reader *reader, uint32_t location, uint64_t number)
{
    rs_track waits = rs_track_of(reader->index, location, RS_TRACK_WAITS);
    const rs_page *page = page_of(reader, &waits, number / RS_PAGE_ROWS);
    if (number % RS_PAGE_ROWS >= page->count)
        return (rs_wait_row){.waited_for = location};
    return *(const rs_wait_row *)rs_page_row(page, number % RS_PAGE_ROWS);
}

rs_state_row rs_reader_state_before(rs_reader *reader, uint32_t location, rs_time time)
{
    rs_track states = rs_track_of(reader->index, location, RS_TRACK_STATES);
    const rs_page *page = page_of(reader, &states, rs_track_seek(&states, time, 0));
    size_t before = rows_before(page, time);
    if (before == 0)
        return (rs_state_row){.interval.start = time, .region = RS_REGION_UNNAMED};
    return *(const rs_state_row *)rs_page_row(page, before - 1);
}

/* Returns the pages that the digests stood for. */
static uint64_t add_digest(rs_cursor *digests, const rs_track *states, uint64_t page, rs_window window,
                           rs_region_times *times)
{
    uint64_t pages = rs_digest_find(digests, states, page, window);
    const rs_digest_row *row = pages ? rs_cursor_row(digests) : NULL;
    for (int64_t key = row ? row->key : 0; row && row->key == key; row = rs_cursor_next(digests))
        rs_region_times_add(times, (uint32_t)row->region, row->total);
    return pages;
}

/* False once the window is past. */
static bool add_page(const rs_page *page, rs_window window, rs_region_times *times)
{
    size_t before = rows_before(page, window.from);
    for (size_t row = before > 0 ? before - 1 : 0; row < page->count; row++) {
        const rs_state_row *state = rs_page_row(page, row);
        rs_time end = rs_interval_end(&state->interval);
        rs_time within = rs_window_overlap(window, state->interval.start, end);
        if (within > 0)
            rs_region_times_add(times, (uint32_t)state->region, within);
        if (end >= window.to)
            return false;
    }
    return page->count == RS_PAGE_ROWS;
}

void rs_reader_add_states(rs_reader *reader, uint32_t location, rs_window window, rs_region_times *times)
{
    rs_track states = rs_track_of(reader->index, location, RS_TRACK_STATES);
    rs_cursor digests;
    rs_cursor_prepare(&digests, rs_track_of_digests(reader->index, location, RS_NONE));
    for (uint64_t number = rs_track_seek(&states, window.from, 0); number < states.pages;) {
        uint64_t digested = add_digest(&digests, &states, number, window, times);
        if (digested == 0 && !add_page(page_of(reader, &states, number), window, times))
            return;
        number += RS_MAX(digested, 1);
    }
}

rs_region_times rs_region_times_for(const rs_index *index)
{
    uint32_t count = rs_index_summary(index)->region_count;
    return (rs_region_times){.of = RS_NEW(rs_time, count), .listed = RS_NEW(bool, count)};
}

void rs_region_times_clear(rs_region_times *times)
{
    for (size_t index = 0; index < times->regions.count; index++) {
        times->of[times->regions.items[index]] = 0;
        times->listed[times->regions.items[index]] = false;
    }
    times->regions.count = 0;
}

void rs_region_times_release(rs_region_times *times)
{
    RS_ARRAY_RELEASE(times->regions);
    free(times->of);
    free(times->listed);
    *times = (rs_region_times){0};
}
