/* The next match of a search, and its place among all. */
#include <stdio.h>

#include "reduce/search/answers.h"
#include "reduce/search/lookup.h"
#include "reduce/search/trawl.h"

/* Matches are in the order of these fields. */
enum { KEY_START, KEY_LOCATION, KEY_DEPTH, KEY_END, KEY_FIELDS };

typedef struct key {
    int64_t fields[KEY_FIELDS];
} key;

typedef struct hunt {
    int direction; /* 1 or -1 */
    key origin;
    uint64_t ahead; /* of the origin, in that direction */
    uint64_t total;
    key nearest; /* of those ahead */
    rs_found found;
} hunt;

static bool is_past(const hunt *self, key one, key other)
{
    size_t field = 0;
    while (field + 1 < KEY_FIELDS && one.fields[field] == other.fields[field])
        field++;
    return RS_COMPARE(one.fields[field], other.fields[field]) == self->direction;
}

static key key_of(const rs_span *span)
{
    return (key){{span->start, span->location, span->depth, span->end}};
}

/* Counts a match. True if it is the nearest so far, which the caller then sets `found` to. */
static bool offer(hunt *self, key match)
{
    self->total++;
    if (!is_past(self, match, self->origin))
        return false;
    self->ahead++;
    if (self->found.kind != RS_SUBJECT_MOMENT && !is_past(self, self->nearest, match))
        return false;
    self->nearest = match;
    return true;
}

static void take_visit(void *state, rs_lane_name lane, const rs_visit_row *visit)
{
    hunt *self = state;
    rs_span span = rs_span_of_visit(lane.location, lane.depth, visit);
    if (offer(self, key_of(&span)))
        self->found = rs_found_span(span);
}

static bool take_run(void *state, const rs_haul *run)
{
    hunt *self = state;
    rs_time near = self->direction > 0 ? run->starts.from : run->starts.to;
    rs_time far = self->direction > 0 ? run->starts.to : run->starts.from;
    bool behind = RS_COMPARE(self->origin.fields[KEY_START], far) == self->direction;
    bool beyond =
        self->found.kind != RS_SUBJECT_MOMENT && RS_COMPARE(near, self->nearest.fields[KEY_START]) == self->direction;
    self->total += behind || beyond ? (uint64_t)run->sums.count : 0;
    self->ahead += beyond ? (uint64_t)run->sums.count : 0;
    return behind || beyond;
}

static bool hunt_visits(const rs_trawl *trawl, hunt *all, rs_error *error)
{
    unsigned threads = trawl->job->threads;
    hunt *hunts = RS_NEW(hunt, threads);
    for (unsigned worker = 0; worker < threads; worker++)
        hunts[worker] = *all;
    bool done =
        rs_trawl_run(trawl, &(rs_catcher){take_run, take_visit, hunts, sizeof *hunts, all->direction < 0}, error);
    for (const hunt *part = hunts; part < hunts + threads; part++) {
        if (part->ahead > 0 && (all->ahead == 0 || is_past(all, all->nearest, part->nearest))) {
            all->nearest = part->nearest;
            all->found = part->found;
        }
        all->ahead += part->ahead;
        all->total += part->total;
    }
    free(hunts);
    return done;
}

static void hunt_markers(const rs_trawl *trawl, hunt *self)
{
    const rs_index *index = trawl->job->index;
    for (uint32_t number = 0; number < index->marker_count; number++) {
        const rs_marker_record *marker = &index->markers[number];
        if (!rs_trawl_keeps_marker(trawl, marker) || !offer(self, (key){{marker->time, number}}))
            continue;
        self->found = (rs_found){RS_SUBJECT_MARKER, marker->location, {marker->time, marker->time}};
        self->found.marker.number = number;
        snprintf(self->found.marker.name, sizeof self->found.marker.name, "%s", index->texts + marker->name);
    }
}

static void hunt_ranks(const rs_trawl *trawl, hunt *self)
{
    const rs_query *query = trawl->job->query;
    for (uint32_t position = 0; position < query->ranks->count; position++) {
        uint32_t rank = rs_rank_set_at(query->ranks, position);
        bool sought = query->sought.kind == RS_SOUGHT_RANK
                          ? rank == query->sought.number && rs_trawl_keeps_rank(trawl, rank)
                          : rs_trawl_keeps_node_of(trawl, rank);
        if (sought && offer(self, (key){{rank}}))
            self->found = (rs_found){RS_SUBJECT_RANK, trawl->job->index->ranks[rank].first_location};
    }
}

static bool run_hunt(const rs_trawl *trawl, hunt *self, rs_error *error)
{
    rs_sought_kind kind = trawl->job->query->sought.kind;
    if (kind == RS_SOUGHT_REGIONS)
        return hunt_visits(trawl, self, error);
    if (kind == RS_SOUGHT_MARKERS)
        hunt_markers(trawl, self);
    else
        hunt_ranks(trawl, self);
    return true;
}

static key outset(const rs_query *query)
{
    return (key){{query->backward ? INT64_MAX : INT64_MIN}};
}

static key origin_of(const rs_local_query *job)
{
    const rs_query *query = job->query;
    const rs_subject *subject = &query->subject;
    if (query->sought.kind == RS_SOUGHT_NODES || query->sought.kind == RS_SOUGHT_RANK)
        return subject->kind == RS_SUBJECT_RANK ? (key){{job->index->locations[subject->location].rank}}
                                                : outset(query);
    if (query->sought.kind == RS_SOUGHT_MARKERS && subject->kind == RS_SUBJECT_MARKER)
        return (key){{subject->time, subject->number}};
    rs_span span;
    if (query->sought.kind == RS_SOUGHT_REGIONS && subject->kind == RS_SUBJECT_CALL &&
        rs_lookup_span(job->index, subject, &span, NULL))
        return key_of(&span);
    bool at_outset = query->backward ? subject->time >= query->window.to : subject->time <= query->window.from;
    return at_outset ? outset(query) : (key){{subject->time, -1}};
}

bool rs_answer_match(const rs_local_query *job, rs_error *error)
{
    const rs_query *query = job->query;
    rs_match *match = RS_NEW_RESULT(job, rs_match);
    hunt self = {query->backward ? -1 : 1, origin_of(job)};
    rs_trawl trawl;
    rs_trawl_open(&trawl, job, &query->sought);
    bool done = run_hunt(&trawl, &self, error);
    match->wrapped = self.ahead == 0 && self.total > 0;
    if (done && match->wrapped) {
        self = (hunt){self.direction, outset(query)};
        done = run_hunt(&trawl, &self, error);
    }
    match->found = self.found;
    match->total = self.total;
    match->ordinal = query->backward ? self.ahead : self.total - self.ahead + 1;
    rs_trawl_release(&trawl);
    return done;
}
