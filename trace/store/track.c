#include "trace/store/track.h"

#include <string.h>

static rs_track from_record(rs_index *index, rs_track_kind kind, const rs_track_record *record)
{
    return (rs_track){
        .index = index,
        .kind = kind,
        .rows = record->rows,
        .pages = (record->rows + RS_PAGE_ROWS - 1) / RS_PAGE_ROWS,
        .directory = record->directory,
    };
}

rs_track rs_track_of(rs_index *index, uint32_t location, rs_track_kind kind)
{
    return from_record(index, kind, &index->locations[location].tracks[kind]);
}

rs_track rs_track_of_lane(rs_index *index, uint32_t location, uint32_t depth)
{
    return from_record(index, RS_TRACK_LANE, &index->lanes[index->locations[location].first_lane + depth]);
}

rs_track rs_track_of_tiles(rs_index *index, uint64_t band, unsigned level)
{
    const rs_band_record *record = &index->bands[band];
    uint32_t offset = level - record->lowest_level;
    return from_record(index, RS_TRACK_TILES,
                       offset < record->level_count ? &index->tiles[record->first_track + offset]
                                                    : &(rs_track_record){0});
}

rs_track rs_track_of_digests(rs_index *index, uint32_t location, uint32_t depth)
{
    uint64_t place = rs_first_digest(&index->locations[location], location) + (depth == RS_NONE ? 0 : 1 + depth);
    return from_record(index, RS_TRACK_DIGESTS, &index->digests[place]);
}

rs_track rs_track_of_abnormal(rs_index *index)
{
    return from_record(index, RS_TRACK_ABNORMAL, &index->header->abnormal);
}

rs_track rs_track_of_samples(rs_index *index, const rs_series_record *series)
{
    return from_record(index, RS_TRACK_SAMPLES, &series->samples);
}

static bool in_file(const rs_index *index, uint64_t offset, uint64_t size)
{
    return offset <= index->file.size && size <= index->file.size - offset;
}

static const rs_directory_entry *entry_of(const rs_track *track, uint64_t page)
{
    static const rs_directory_entry lost = {0};
    rs_index *index = track->index;
    uint64_t part = track->directory;
    if (track->pages > RS_DIRECTORY_PART) {
        uint64_t listed_at = part + page / RS_DIRECTORY_PART * sizeof part;
        part = index->file.size;
        if (in_file(index, listed_at, sizeof part))
            memcpy(&part, index->file.bytes + listed_at, sizeof part);
    }
    uint64_t offset = part + page % RS_DIRECTORY_PART * sizeof lost;
    if (in_file(index, offset, sizeof lost) && offset % sizeof(uint64_t) == 0)
        return (const rs_directory_entry *)(index->file.bytes + offset);
    index->damaged = true;
    return &lost;
}

/* The page's bytes, or null if it fails its check. */
static const unsigned char *checked_bytes(const rs_track *track, const rs_directory_entry *entry, uint64_t page)
{
    rs_index *index = track->index;
    if (in_file(index, entry->offset, (uint64_t)entry->size + RS_PAGE_SLACK)) {
        const unsigned char *bytes = index->file.bytes + entry->offset;
        if (rs_directory_check(entry, page, bytes) == entry->check)
            return bytes;
    }
    index->damaged = true;
    return NULL;
}

rs_time rs_track_page_start(const rs_track *track, uint64_t page)
{
    if (page >= track->pages)
        return INT64_MAX;
    return (rs_time)((uint64_t)entry_of(track, page)->first - (uint64_t)track->index->header->origin);
}

const uint64_t *rs_track_sums_before(const rs_track *track, uint64_t page)
{
    return entry_of(track, page)->sums;
}

/* A damaged entry can only end this search too late, on its own page, whose check then fails when it is read; or too
 * early, and every reader goes on to the next page until it meets a row past its time. */
uint64_t rs_track_seek(const rs_track *track, rs_time time, uint64_t from)
{
    uint64_t stride = from == 0 ? track->pages : 1;
    while (rs_track_page_start(track, from + stride) < time) {
        from += stride;
        stride *= 2;
    }
    while (stride > 1) {
        stride = (stride + 1) / 2;
        if (rs_track_page_start(track, from + stride) < time)
            from += stride;
    }
    return from;
}

void rs_track_check(const rs_track *track, uint64_t page)
{
    checked_bytes(track, entry_of(track, page), page);
}

void rs_track_read(const rs_track *track, uint64_t page, size_t columns, rs_page *rows)
{
    rs_time origin = track->index->header->origin;
    size_t stride = rs_track_columns(track->kind);
    const rs_directory_entry *entry = page < track->pages ? entry_of(track, page) : NULL;
    const unsigned char *bytes = entry ? checked_bytes(track, entry, page) : NULL;
    size_t wanted = RS_MIN(columns, stride);
    size_t count = bytes ? rs_page_decode(bytes, entry->size, rows->values, stride, wanted, NULL) : 0;
    for (size_t row = 0; row < count; row++)
        rows->values[row * stride] -= origin;
    rows->count = count;
    rows->columns = stride;
}

static void load(rs_cursor *cursor, uint64_t page, size_t row)
{
    cursor->page = page;
    cursor->row = row;
    rs_track_read(&cursor->track, page, RS_ALL_COLUMNS, &cursor->rows);
}

void rs_cursor_turn_page(rs_cursor *cursor)
{
    load(cursor, cursor->page + 1, 0);
}

static void pass_earlier_rows(rs_cursor *cursor, rs_time time)
{
    bool intervals = rs_track_holds_intervals(cursor->track.kind);
    const rs_interval_row *row = rs_cursor_row(cursor);
    while (row && row->start < time && (!intervals || rs_interval_end(row) <= time))
        row = rs_cursor_next(cursor);
}

void rs_cursor_open(rs_cursor *cursor, rs_track track, rs_time time)
{
    cursor->track = track;
    load(cursor, rs_track_seek(&track, time, 0), 0);
    pass_earlier_rows(cursor, time);
}

void rs_cursor_skip(rs_cursor *cursor, rs_time time)
{
    if (rs_track_page_start(&cursor->track, cursor->page + 1) < time)
        load(cursor, rs_track_seek(&cursor->track, time, cursor->page + 1), 0);
    pass_earlier_rows(cursor, time);
}

void rs_cursor_open_at(rs_cursor *cursor, rs_track track, uint64_t row)
{
    cursor->track = track;
    load(cursor, row / RS_PAGE_ROWS, row % RS_PAGE_ROWS);
}

uint64_t rs_track_count_before(const rs_track *track, rs_time time)
{
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, *track, rs_track_seek(track, time, 0) * RS_PAGE_ROWS);
    const rs_time *start = rs_cursor_row(&cursor);
    while (start && *start < time)
        start = rs_cursor_next(&cursor);
    return rs_cursor_number(&cursor);
}

static void sum_before(const rs_track *track, rs_time time, uint64_t sums[RS_SUMS])
{
    uint64_t page = rs_track_seek(track, time, 0);
    memcpy(sums, rs_track_sums_before(track, page), RS_SUMS * sizeof *sums);
    rs_cursor cursor;
    rs_cursor_open_at(&cursor, *track, page * RS_PAGE_ROWS);
    for (const rs_interval_row *row = rs_cursor_row(&cursor); row && row->start < time; row = rs_cursor_next(&cursor)) {
        uint64_t length = (uint64_t)RS_MIN(row->length, time - row->start);
        sums[rs_weight_bucket(row->weight)] += length;
        sums[RS_SUM_AMOUNT] += length * rs_weight_amount(row->weight);
    }
}

void rs_track_total(const rs_track *track, rs_window window, uint64_t sums[RS_SUMS])
{
    memset(sums, 0, RS_SUMS * sizeof *sums);
    if (track->pages == 0)
        return;
    uint64_t before[RS_SUMS];
    sum_before(track, window.from, before);
    sum_before(track, window.to, sums);
    for (size_t sum = 0; sum < RS_SUMS; sum++)
        sums[sum] -= before[sum];
}
