#include "reduce/search/trawl.h"

#include "base/parallel.h"
#include "trace/store/digests.h"

void rs_trawl_open(rs_trawl *trawl, const rs_local_query *job, const rs_sought *sought)
{
    uint32_t count = rs_index_summary(job->index)->region_count;
    *trawl = (rs_trawl){.job = job, .regions = RS_NEW(bool, count)};
    rs_needle_open(&trawl->needle, sought->text);
    for (uint32_t number = RS_FIRST_NAMED_REGION; sought->kind == RS_SOUGHT_REGIONS && number < count; number++) {
        rs_region region = rs_index_region(job->index, number);
        bool named =
            region.visited && (sought->number == RS_NONE ? rs_needle_fit(&trawl->needle, region.name) != RS_FIT_NONE
                                                         : sought->number == number);
        trawl->regions[number] = named && rs_filter_keeps_region(job->filter, number);
        trawl->has_regions |= trawl->regions[number];
    }
}

void rs_trawl_release(rs_trawl *trawl)
{
    rs_needle_release(&trawl->needle);
    free(trawl->regions);
    *trawl = (rs_trawl){0};
}

bool rs_trawl_keeps_rank(const rs_trawl *trawl, uint32_t rank)
{
    return rs_rank_set_position(trawl->job->query->ranks, rank) != RS_NONE &&
           rs_filter_keeps_rank(trawl->job->filter, rank);
}

bool rs_trawl_keeps_marker(const rs_trawl *trawl, const rs_marker_record *marker)
{
    const rs_index *index = trawl->job->index;
    const rs_query *query = trawl->job->query;
    bool chosen = marker->location == RS_NONE || rs_trawl_keeps_rank(trawl, index->locations[marker->location].rank);
    return chosen && marker->time >= query->window.from && marker->time <= query->window.to &&
           rs_needle_fit(&trawl->needle, index->texts + marker->name) != RS_FIT_NONE;
}

bool rs_trawl_keeps_node_of(const rs_trawl *trawl, uint32_t rank)
{
    const rs_index *index = trawl->job->index;
    const char *node = rs_index_location(index, index->ranks[rank].first_location).node;
    return *node && rs_filter_keeps_rank(trawl->job->filter, rank) &&
           rs_needle_fit(&trawl->needle, node) != RS_FIT_NONE;
}

rs_rank rs_trawl_locations(const rs_local_query *job, size_t position)
{
    uint32_t rank = rs_rank_set_at(job->query->ranks, (uint32_t)position);
    return rs_filter_keeps_rank(job->filter, rank) ? job->index->ranks[rank] : (rs_rank){0};
}

typedef struct walk {
    const rs_trawl *trawl;
    const rs_catcher *catcher;
    void *state;
    rs_window window;
    rs_lane_name lane;
    rs_track track;
    uint64_t first_page; /* the pages that are left */
    uint64_t end_page;
    rs_cursor digests;
    RS_ARRAY(rs_digest_row) regions;
} walk;

static bool pass_run(walk *self, uint64_t page, unsigned level)
{
    uint64_t end = page + rs_digest_pages(level);
    rs_haul run = {{rs_track_page_start(&self->track, page), rs_track_page_start(&self->track, end)}};
    if (run.starts.from < self->window.from || run.starts.to >= self->window.to ||
        !rs_digest_open(&self->digests, &self->track, page, level))
        return false;
    self->regions.count = 0;
    for (const rs_digest_row *row = rs_cursor_row(&self->digests); row && row->key == rs_digest_key(end, level);
         row = rs_cursor_next(&self->digests)) {
        if (!self->trawl->regions[row->region])
            continue;
        rs_digest_add(&run.sums, row);
        RS_ARRAY_PUSH(self->regions, *row);
    }
    run.regions = self->regions.items;
    run.region_count = self->regions.count;
    return run.region_count == 0 || (!rs_filter_has(self->trawl->job->filter, RS_FILTER_DURATIONS) &&
                                     self->catcher->take_run(self->state, &run));
}

static void pass_page(const walk *self, uint64_t page)
{
    rs_page rows;
    rs_track_read(&self->track, page, RS_ALL_COLUMNS, &rows);
    for (size_t index = 0; index < rows.count; index++) {
        const rs_visit_row *visit = rs_page_row(&rows, index);
        const rs_interval_row *time = &visit->interval;
        bool within = time->start < self->window.to &&
                      (time->start >= self->window.from || rs_interval_end(time) > self->window.from);
        if (within && self->trawl->regions[visit->region] &&
            rs_filter_keeps_visit(self->trawl->job->filter, (uint32_t)visit->region, time->length))
            self->catcher->take_visit(self->state, self->lane, visit);
    }
}

/* Passes the longest run at the near end that will do, or else one page. Gives how many pages that was. */
static uint64_t pass_next(walk *self)
{
    bool backward = self->catcher->backward;
    uint64_t edge = backward ? self->end_page : self->first_page;
    unsigned levels = 0;
    while (levels < RS_DIGEST_LEVELS && edge % rs_digest_pages(levels) == 0 &&
           rs_digest_pages(levels) <= self->end_page - self->first_page)
        levels++;
    while (levels-- > 0)
        if (pass_run(self, backward ? edge - rs_digest_pages(levels) : edge, levels))
            return rs_digest_pages(levels);
    pass_page(self, backward ? edge - 1 : edge);
    return 1;
}

static void walk_lane(walk *self)
{
    const rs_local_query *job = self->trawl->job;
    self->track = rs_track_of_lane(job->index, self->lane.location, self->lane.depth);
    self->first_page = rs_track_seek(&self->track, self->window.from, 0);
    self->end_page = RS_MIN(rs_track_seek(&self->track, self->window.to, self->first_page) + 1, self->track.pages);
    rs_cursor_prepare(&self->digests, rs_track_of_digests(job->index, self->lane.location, self->lane.depth));
    while (self->first_page < self->end_page && !rs_progress_cancelled(job->progress)) {
        uint64_t passed = pass_next(self);
        if (self->catcher->backward)
            self->end_page -= passed;
        else
            self->first_page += passed;
    }
}

static bool walk_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    walk *self = (walk *)context + worker;
    const rs_local_query *job = self->trawl->job;
    rs_rank rank = rs_trawl_locations(job, position);
    for (uint32_t location = rank.first_location; location < rank.first_location + rank.location_count; location++)
        for (self->lane = (rs_lane_name){location, 0}; self->lane.depth < job->index->locations[location].lane_count;
             self->lane.depth++)
            walk_lane(self);
    return true;
}

bool rs_trawl_run(const rs_trawl *trawl, const rs_catcher *catcher, rs_error *error)
{
    const rs_local_query *job = trawl->job;
    if (!trawl->has_regions)
        return true;
    walk *walks = RS_NEW(walk, job->threads);
    for (unsigned worker = 0; worker < job->threads; worker++) {
        walks[worker].trawl = trawl;
        walks[worker].catcher = catcher;
        walks[worker].state = (char *)catcher->states + worker * catcher->state_size;
        walks[worker].window = job->query->window;
    }
    bool done =
        rs_parallel_run(&(rs_parallel){job->threads, job->query->ranks->count, walk_rank, walks, job->progress}, error);
    for (unsigned worker = 0; worker < job->threads; worker++)
        RS_ARRAY_RELEASE(walks[worker].regions);
    free(walks);
    return done && (!rs_progress_cancelled(job->progress) || rs_fail_cancelled(error));
}
