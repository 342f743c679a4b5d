#include "reduce/patterns/suspects.h"

#include <pthread.h>
#include <string.h>

#include "base/map.h"
#include "base/parallel.h"
#include "reduce/patterns/openmp.h"

enum {
    REACH = RS_NEIGHBOURHOOD_REACH,
    SERIES_ROOM = 8 * REACH,
    MARGIN_STRETCHES = 1024, /* read to each side of the window, so that a short one has neighbourhoods too */
    RELAY_REACH = 16,        /* how many suspects to each side are searched for the one that takes over */
};

/* The latest stretches of one kind on one location. */
typedef struct series {
    RS_ARRAY(rs_stretch) like;
    size_t judged;
    uint64_t visits; /* in the window */
    bool whole;
} series;

typedef struct search {
    const rs_reduction *job;
    rs_openmp_role *roles;
    pthread_mutex_t lock; /* for `suspects` */
    rs_suspects suspects;
    uint32_t *chosen_on; /* for each worker and region, the latest location on which it is followed, counted from 1 */
} search;

typedef struct location_search {
    search *search;
    uint32_t location;
    uint32_t *chosen_on;
    rs_map series; /* by kind */
    rs_map places; /* rs_stretch_place by the regions before, of and after a stretch */
    rs_suspects suspects;
} location_search;

static int compare_places(const rs_suspect *one, const rs_suspect *other)
{
    if (one->stretch.start != other->stretch.start)
        return RS_COMPARE(one->stretch.start, other->stretch.start);
    return RS_COMPARE(one->location, other->location);
}

static int compare_excess(const void *one, const void *other)
{
    int order = RS_COMPARE(rs_suspect_excess(other), rs_suspect_excess(one));
    return order ? order : compare_places(one, other);
}

static uint64_t kind_of(const rs_suspect *suspect)
{
    return rs_stretch_kind(&suspect->stretch, suspect->whole);
}

static int compare_kinds(const void *one, const void *other)
{
    int order = RS_COMPARE(kind_of(one), kind_of(other));
    return order ? order : compare_places(one, other);
}

static void keep_worst(rs_suspects *suspects, size_t count)
{
    RS_ARRAY_SORT(*suspects, compare_excess);
    suspects->count = RS_MIN(suspects->count, count);
}

static void add_suspect(rs_suspects *suspects, const rs_suspect *suspect)
{
    if (suspects->count == 2 * (size_t)RS_SUSPECT_LIMIT)
        keep_worst(suspects, RS_SUSPECT_LIMIT);
    RS_ARRAY_PUSH(*suspects, *suspect);
}

static bool overlaps(const rs_stretch *stretch, rs_window window)
{
    return stretch->start < window.to && stretch->start + stretch->length > window.from;
}

/* Judges the stretches before `end`. */
static void judge(location_search *self, series *kind, size_t end)
{
    const rs_reduction *job = self->search->job;
    for (; kind->judged < end; kind->judged++) {
        const rs_stretch *stretch = &kind->like.items[kind->judged];
        if (stretch->own < RS_LEAST_EXCESS || !overlaps(stretch, job->window) ||
            !rs_filter_keeps_visit(job->filter, stretch->region, stretch->length))
            continue;
        size_t before = RS_MIN(kind->judged, REACH);
        size_t after = RS_MIN(kind->like.count - kind->judged - 1, REACH);
        rs_suspect suspect = {.location = self->location, .whole = kind->whole};
        if (!rs_suspect_stands_out(&suspect, stretch - before, before + 1 + after, before))
            continue;
        /* Every lone stretch is a suspect, so those must not wait for their test and crowd out the others. */
        if (suspect.evidence != RS_EVIDENCE_NONE || rs_suspect_confirm(&suspect, job->index))
            add_suspect(&self->suspects, &suspect);
    }
}

static void take(location_search *self, const rs_stretch *stretch, bool whole)
{
    series *kind = rs_map_insert(&self->series, rs_stretch_kind(stretch, whole));
    kind->whole = whole;
    kind->visits += overlaps(stretch, self->search->job->window);
    RS_ARRAY_PUSH(kind->like, *stretch);
    if (kind->like.count < SERIES_ROOM)
        return;
    judge(self, kind, SERIES_ROOM - REACH);
    kind->like.count = 2 * (size_t)REACH;
    kind->judged = REACH;
    memmove(kind->like.items, kind->like.items + SERIES_ROOM - kind->like.count, kind->like.count * sizeof *stretch);
}

/* Whether the stretch is a whole visit. The answer for the first between the same two regions stands for them all. */
static bool is_whole(location_search *self, const rs_stretch *stretch)
{
    uint64_t key = rs_hash_mix(rs_stretch_kind(stretch, false), stretch->previous);
    rs_stretch_place *place = rs_map_find(&self->places, key);
    if (!place) {
        place = rs_map_insert(&self->places, key);
        *place = rs_stretch_locate(stretch, self->search->job->index, self->location);
    }
    return !place->follows_call && !place->precedes_call;
}

/* Most regions are never long enough to hold an outlier, and a quick look saves following them. What the tracer does
 * itself says nothing about the program. */
static void choose_regions(location_search *self, rs_cursor states)
{
    const rs_reduction *job = self->search->job;
    for (const rs_state_row *state = rs_cursor_row(&states); state && state->interval.start < job->window.to;
         state = rs_cursor_next(&states)) {
        uint32_t region = (uint32_t)state->region;
        if (state->interval.length >= RS_LEAST_EXCESS && rs_weight_bucket(state->interval.weight) <= RS_ACTIVITY_MPI &&
            !rs_openmp_waits(self->search->roles, region) && rs_filter_keeps_region(job->filter, region))
            self->chosen_on[region] = self->location + 1;
    }
}

static void read_location(location_search *self)
{
    const rs_reduction *job = self->search->job;
    rs_stretch_reader reader;
    rs_stretch_reader_open(&reader, job->index, self->location, job->window.from, MARGIN_STRETCHES);
    choose_regions(self, reader.states);
    size_t beyond = 0;
    for (const rs_state_row *state; beyond < MARGIN_STRETCHES && (state = rs_cursor_row(&reader.states));) {
        beyond += state->interval.start >= job->window.to;
        rs_stretch stretch;
        if (self->chosen_on[state->region] != self->location + 1)
            rs_stretch_skip(&reader);
        else if (rs_stretch_read(&reader, &stretch) && stretch.next != RS_REGION_GAP)
            take(self, &stretch, is_whole(self, &stretch));
    }
}

static void search_location(search *whole, uint32_t location, unsigned worker)
{
    size_t region_count = rs_index_summary(whole->job->index)->region_count;
    location_search self = {whole, location, whole->chosen_on + worker * region_count, RS_MAP_OF(series),
                            RS_MAP_OF(rs_stretch_place)};
    read_location(&self);
    series *kind;
    for (size_t cursor = 0; (kind = rs_map_next(&self.series, &cursor, NULL));) {
        judge(&self, kind, kind->like.count);
        RS_ARRAY_RELEASE(kind->like);
    }
    pthread_mutex_lock(&whole->lock);
    for (size_t index = 0; index < self.suspects.count; index++) {
        rs_suspect *suspect = &self.suspects.items[index];
        kind = rs_map_insert(&self.series, kind_of(suspect));
        suspect->visits = kind->visits;
        add_suspect(&whole->suspects, suspect);
    }
    pthread_mutex_unlock(&whole->lock);
    RS_ARRAY_RELEASE(self.suspects);
    rs_map_release(&self.series);
    rs_map_release(&self.places);
}

static bool search_rank(void *context, size_t position, unsigned worker, rs_error *error)
{
    search *self = context;
    rs_rank rank = self->job->index->ranks[rs_rank_set_at(self->job->ranks, (uint32_t)position)];
    for (uint32_t thread = 0; thread < rank.location_count; thread++)
        search_location(self, rank.first_location + thread, worker);
    return true;
}

/* The suspect, in that direction, that has the same excess one turn away on another location. Null if none has. */
static const rs_suspect *find_relay(const rs_suspects *suspects, size_t place, ptrdiff_t direction)
{
    const rs_suspect *one = &suspects->items[place];
    if (one->evidence == RS_EVIDENCE_NONE)
        return NULL;
    rs_time excess = rs_suspect_excess(one);
    rs_time turn = llabs(one->stretch.start - one->reference.from);
    for (ptrdiff_t step = 1; step <= RELAY_REACH && place + (size_t)(step * direction) < suspects->count; step++) {
        const rs_suspect *other = one + step * direction;
        rs_time distance = llabs(other->stretch.start - one->stretch.start);
        if (kind_of(other) != kind_of(one) || distance > turn + turn / 2)
            break;
        if (other->location != one->location && distance > turn / 2 &&
            rs_excess_is_alike(excess, rs_suspect_excess(other)))
            return other;
    }
    return NULL;
}

/* An excess that passes from rank to rank, turn after turn, is an imbalance that moves and no isolated event. */
static void drop_relays(rs_suspects *suspects)
{
    RS_ARRAY_SORT(*suspects, compare_kinds);
    bool *dropped = RS_NEW(bool, suspects->count);
    for (size_t place = 0; place < suspects->count; place++) {
        const rs_suspect *earlier = find_relay(suspects, place, -1);
        const rs_suspect *later = find_relay(suspects, place, 1);
        if (earlier && later)
            dropped[earlier - suspects->items] = dropped[place] = dropped[later - suspects->items] = true;
    }
    size_t kept = 0;
    for (size_t place = 0; place < suspects->count; place++)
        if (!dropped[place])
            suspects->items[kept++] = suspects->items[place];
    suspects->count = kept;
    free(dropped);
}

/* Other ranks seldom raise an excess, so the search ends once no suspect is left that could make the list. */
static bool confirm_worst(search *self, size_t limit, rs_suspects *outliers, rs_error *error)
{
    rs_time least = 0;
    for (size_t index = 0; index < self->suspects.count; index++) {
        rs_suspect *suspect = &self->suspects.items[index];
        if (rs_suspect_excess(suspect) <= least)
            break;
        if (rs_progress_cancelled(self->job->progress))
            return rs_fail_cancelled(error);
        if (rs_suspect_confirm(suspect, self->job->index))
            RS_ARRAY_PUSH(*outliers, *suspect);
        if (outliers->count == 2 * limit) {
            keep_worst(outliers, limit);
            least = rs_suspect_excess(&outliers->items[limit - 1]);
        }
    }
    keep_worst(outliers, limit);
    return true;
}

bool rs_outliers_find(const rs_reduction *job, size_t limit, rs_suspects *outliers, rs_error *error)
{
    search self = {job, rs_openmp_roles(job->index), PTHREAD_MUTEX_INITIALIZER};
    self.chosen_on = RS_NEW(uint32_t, (size_t)job->threads * rs_index_summary(job->index)->region_count);
    bool done =
        rs_parallel_run(&(rs_parallel){job->threads, job->ranks->count, search_rank, &self, job->progress}, error);
    if (done) {
        keep_worst(&self.suspects, RS_SUSPECT_LIMIT);
        drop_relays(&self.suspects);
        RS_ARRAY_SORT(self.suspects, compare_excess);
        done = confirm_worst(&self, limit, outliers, error);
    }
    RS_ARRAY_RELEASE(self.suspects);
    pthread_mutex_destroy(&self.lock);
    free(self.chosen_on);
    free(self.roles);
    return done;
}
