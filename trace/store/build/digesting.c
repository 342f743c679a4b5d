/* Writes the digests of each location's states and lanes. */
#include "trace/store/build/builder.h"
#include "trace/store/digests.h"

/* A digest is kept if it has at most one row for this many of the track. */
enum { LEAST_SAVING = 8 };

typedef struct digester {
    rs_track_writer writer;
    rs_time origin;
    uint32_t *places; /* for each region, of its row at the level being added to, counted from 1 */
    RS_ARRAY(rs_digest_row) levels[RS_DIGEST_LEVELS];
} digester;

static inline rs_digest_row *sums_of(digester *self, unsigned level, int64_t region)
{
    uint32_t *place = &self->places[region];
    if (*place == 0 || *place > self->levels[level].count || self->levels[level].items[*place - 1].region != region) {
        RS_ARRAY_PUSH(self->levels[level], (rs_digest_row){.region = region});
        *place = (uint32_t)self->levels[level].count;
    }
    return &self->levels[level].items[*place - 1];
}

static void end_run(digester *self, unsigned level, uint64_t end_page)
{
    bool kept = self->levels[level].count * LEAST_SAVING <= rs_digest_pages(level) * RS_PAGE_ROWS;
    for (size_t index = 0; index < self->levels[level + 1].count; index++)
        self->places[self->levels[level + 1].items[index].region] = (uint32_t)index + 1;
    for (size_t index = 0; index < self->levels[level].count; index++) {
        rs_digest_row *row = &self->levels[level].items[index];
        /* Readers take the origin off every first field. */
        row->key = rs_digest_key(end_page, level) + self->origin;
        if (kept)
            rs_track_writer_add(&self->writer, row);
        rs_digest_add(sums_of(self, level + 1, row->region), row);
    }
    self->levels[level].count = 0;
}

static rs_track_record digest_track(digester *self, rs_track track)
{
    /* A run counts only with a page after it, whose start bounds it. */
    uint64_t pages = track.pages > 0 ? (track.pages - 1) / rs_digest_pages(0) * rs_digest_pages(0) : 0;
    rs_page rows;
    for (uint64_t page = 0; page < pages; page++) {
        rs_track_read(&track, page, RS_ALL_COLUMNS, &rows);
        for (size_t index = 0; index < rows.count; index++) {
            const rs_state_row *state = rs_page_row(&rows, index);
            if (track.kind == RS_TRACK_LANE) {
                rs_digest_row visit = rs_digest_of_visit(rs_page_row(&rows, index));
                rs_digest_add(sums_of(self, 0, visit.region), &visit);
            } else {
                sums_of(self, 0, state->region)->total += state->interval.length;
            }
        }
        for (unsigned level = 0; level + 1 < RS_DIGEST_LEVELS && (page + 1) % rs_digest_pages(level) == 0; level++)
            end_run(self, level, page + 1);
    }
    for (unsigned level = 0; level < RS_DIGEST_LEVELS; level++)
        self->levels[level].count = 0;
    return rs_track_writer_finish(&self->writer);
}

void rs_stage_digest(rs_worker *worker, int64_t first, int64_t end)
{
    rs_builder *builder = worker->builder;
    rs_index *index = builder->index;
    digester self = {
        .writer = {.extent = &worker->extent, .kind = RS_TRACK_DIGESTS},
        .origin = index->header->origin,
        .places = RS_NEW(uint32_t, rs_index_summary(index)->region_count),
    };
    for (uint32_t location = (uint32_t)first; location < end && !rs_builder_stopped(builder); location++) {
        rs_track_record *records = builder->digests + rs_first_digest(&index->locations[location], location);
        records[0] = digest_track(&self, rs_track_of(index, location, RS_TRACK_STATES));
        for (uint32_t depth = 0; depth < index->locations[location].lane_count; depth++)
            records[1 + depth] = digest_track(&self, rs_track_of_lane(index, location, depth));
    }
    for (unsigned level = 0; level < RS_DIGEST_LEVELS; level++)
        RS_ARRAY_RELEASE(self.levels[level]);
    rs_track_writer_release(&self.writer);
    free(self.places);
}
