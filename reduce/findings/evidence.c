#include "reduce/findings/evidence.h"

#include "reduce/findings/weights.h"
#include "reduce/patterns/openmp.h"
#include "reduce/patterns/stretches.h"

static const double NEARLY_AS_COSTLY = 0.6;

enum {
    SLIGHT_DIVISOR = 10,
    ALONE_DIVISOR = 20,
    LIKE_FACTOR = 2,
    KERNEL_SEARCH = 256, /* stretches */
    SLICES = 64,
    /* A spell is broken by a pause of this many times the length of a charge. */
    SPELL_PAUSE = 2,
};

/* What has been heard of one region's uneven charges. */
typedef struct unevenness {
    rs_time most;   /* delay */
    rs_charge last; /* the largest of the round that was heard last */
} unevenness;

typedef struct hearing {
    rs_evidence *evidence;
    const rs_reduction *job;
    rs_map places; /* of the suspects, counted from 1 */
    unevenness *regions;
    rs_openmp_role *roles;
} hearing;

rs_cost rs_suspect_cost(const rs_suspect *suspect)
{
    rs_cost sum = {0};
    for (size_t manner = 0; manner < RS_MANNERS; manner++)
        rs_cost_add(&sum, &suspect->costs[manner]);
    return sum;
}

bool rs_delays_are_alike(rs_time one, rs_time other)
{
    return one <= other * LIKE_FACTOR && other <= one * LIKE_FACTOR;
}

static rs_suspect *suspect_of(hearing *self, uint32_t rank, uint32_t region)
{
    size_t *place = rs_map_insert(&self->places, (uint64_t)rank << 32 | region);
    if (*place == 0) {
        RS_ARRAY_PUSH(self->evidence->suspects, (rs_suspect){.rank = rank, .region = region, .last_round = INT64_MAX});
        *place = self->evidence->suspects.count;
    }
    return &self->evidence->suspects.items[*place - 1];
}

rs_time rs_incident_within(const rs_incident *incident, rs_window time)
{
    return rs_window_overlap(time, incident->time.to - incident->excess, incident->time.to);
}

double rs_incident_reach(const rs_incident *incident, const rs_index *index)
{
    return (double)incident->excess * (rs_index_summary(index)->location_count - 1);
}

/* An OpenMP thread holds up other ranks through the one that waits for it. */
static bool may_explain(const hearing *self, const rs_incident *incident, const rs_charge *charge)
{
    if (incident->location == charge->location)
        return incident->region == charge->region;
    const rs_location_record *locations = self->job->index->locations;
    return rs_openmp_waits(self->roles, charge->region) &&
           locations[incident->location].rank == locations[charge->location].rank;
}

/* Takes the incidents' parts of the delay out of the charge. */
static void credit_incidents(const hearing *self, rs_charge *charge)
{
    for (size_t index = 0; index < self->evidence->incidents.count && charge->delay > 0; index++) {
        rs_incident *incident = &self->evidence->incidents.items[index];
        if (!may_explain(self, incident, charge))
            continue;
        rs_time within = rs_window_overlap(charge->time, incident->time.from, incident->time.to);
        rs_time delay = RS_MIN(RS_MIN(incident->excess, within), charge->delay);
        incident->felt_in = delay > incident->excess / 2 ? charge->region : incident->felt_in;
        /* In a chain of turns, a charge is many times its delay. */
        double most = rs_incident_reach(incident, self->job->index);
        double total = charge->direct + charge->propagated;
        double part = (double)delay / (double)charge->delay;
        if (delay < charge->delay && part * total > most)
            part = most / total;
        incident->caused += part * total;
        charge->direct *= 1 - part;
        charge->propagated *= 1 - part;
        charge->delay -= delay;
        charge->spent -= delay;
    }
}

/* Judges by the first visit in the charge's time. */
static bool is_kernel(rs_index *index, const rs_charge *charge)
{
    rs_stretch_reader reader;
    rs_stretch_reader_open(&reader, index, charge->location, charge->time.from, 1);
    rs_stretch stretch;
    for (int read = 0; read < KERNEL_SEARCH && rs_stretch_read(&reader, &stretch); read++) {
        if (stretch.region == charge->region) {
            rs_stretch_place place = rs_stretch_locate(&stretch, index, charge->location);
            return !place.follows_call && !place.precedes_call;
        }
    }
    return false;
}

/* A little of `main` is only the way from one call to the next, but a little of a kernel is a share of the work. */
static bool shares_work(const hearing *self, rs_suspect *suspect, const rs_charge *charge)
{
    rs_index *index = self->job->index;
    if (charge->spent <= charge->delay || charge->region < RS_FIRST_NAMED_REGION ||
        rs_index_region(index, charge->region).activity != RS_ACTIVITY_COMPUTING)
        return false;
    suspect->in_kernel = suspect->examined ? suspect->in_kernel : is_kernel(index, charge);
    suspect->examined = true;
    return suspect->in_kernel;
}

static bool state_at(rs_index *index, uint32_t location, rs_time time, rs_state_row *found)
{
    rs_cursor rows;
    rs_cursor_open(&rows, rs_track_of(index, location, RS_TRACK_STATES), time);
    const rs_state_row *state = rs_cursor_row(&rows);
    if (state)
        *found = *state;
    return state && state->interval.start <= time;
}

rs_time rs_shared_before_window(const rs_reduction *job, uint32_t location, uint32_t region)
{
    rs_index *index = job->index;
    rs_state_row own;
    rs_state_row other;
    if (!state_at(index, location, job->window.from, &own) || own.region != region)
        return 0;
    rs_time before = job->window.from - own.interval.start;
    uint32_t next = (index->locations[location].rank + 1) % rs_index_summary(index)->rank_count;
    bool shared = state_at(index, index->ranks[next].first_location, own.interval.start + before / 2, &other) &&
                  other.region == region;
    return shared ? before : 0;
}

static rs_manner manner_of(const hearing *self, rs_suspect *suspect, const rs_charge *charge)
{
    rs_time theirs = charge->spent - charge->delay;
    if (theirs < charge->spent / ALONE_DIVISOR && !shares_work(self, suspect, charge))
        return RS_MANNER_ALONE;
    return charge->delay > theirs / SLIGHT_DIVISOR ? RS_MANNER_UNEVEN : RS_MANNER_SLIGHT;
}

/* The waiting location may have done its part before the window. That is likely if later rounds have such delays. */
static bool is_cut_round(const hearing *self, const rs_charge *charge)
{
    return charge->time.from <= self->job->window.from &&
           charge->delay <= LIKE_FACTOR * self->regions[charge->region].most;
}

static void compare_with_incidents(rs_evidence *evidence, const rs_charge *charge)
{
    for (size_t index = 0; index < evidence->incidents.count; index++) {
        rs_incident *incident = &evidence->incidents.items[index];
        bool new_round = incident->like_rounds == 0 || charge->time.to <= incident->last_round;
        if (new_round && incident->location != charge->location && incident->region == charge->region &&
            rs_delays_are_alike(incident->excess, charge->delay)) {
            incident->like_rounds++;
            incident->like_delays += (double)charge->delay;
            incident->last_round = charge->time.from;
        }
    }
}

static unsigned slice_at(rs_window window, rs_time time)
{
    rs_time_sum slice = (rs_time_sum)(time - window.from) * SLICES / (window.to - window.from);
    return (unsigned)RS_CLAMP(slice, 0, SLICES - 1);
}

/* The charges come backward, so this one is before the spell. A pause for an incident does not count. */
static bool breaks_spell(const hearing *self, const rs_spell *spell, const rs_charge *charge)
{
    rs_window pause = {charge->time.to, spell->time.from};
    const rs_charge *other = &self->regions[charge->region].last;
    if (other->time.from >= pause.from && other->time.to <= pause.to &&
        rs_delays_are_alike(other->delay, charge->delay))
        return true;
    rs_time length = pause.to - pause.from;
    for (size_t index = 0; index < self->evidence->incidents.count && length > 0; index++) {
        const rs_incident *incident = &self->evidence->incidents.items[index];
        length -= RS_MIN(incident->excess, rs_window_overlap(incident->time, pause.from, pause.to));
    }
    return length > SPELL_PAUSE * (charge->time.to - charge->time.from);
}

static void note_unevenness(const hearing *self, rs_suspect *suspect, const rs_charge *charge)
{
    rs_window window = self->job->window;
    rs_window time = charge->time;
    suspect->slices |=
        UINT64_MAX << slice_at(window, time.from) & UINT64_MAX >> (SLICES - 1 - slice_at(window, time.to));

    rs_spell *spell = &suspect->present;
    if (spell->cost == 0 || breaks_spell(self, spell, charge))
        *spell = (rs_spell){time, 0};
    *spell = (rs_spell){rs_window_hull(spell->time, time), spell->cost + charge->direct + charge->propagated};
    suspect->costliest_spell = RS_MAX(suspect->costliest_spell, spell->cost);
    if (spell->cost >= NEARLY_AS_COSTLY * suspect->costliest_spell)
        suspect->longest = *spell;
    rs_charge *last = &self->regions[charge->region].last;
    if (charge->time.to <= last->time.from || charge->delay > last->delay)
        *last = *charge;
}

static void take_charge(void *context, const rs_charge *whole)
{
    hearing *self = context;
    rs_charge charge = *whole;
    credit_incidents(self, &charge);
    double total = charge.direct + charge.propagated;
    if (charge.delay <= 0 || total <= 0)
        return;
    if (charge.time.from <= self->job->window.from)
        charge.spent += rs_shared_before_window(self->job, charge.location, charge.region);
    rs_suspect *suspect = suspect_of(self, self->job->index->locations[charge.location].rank, charge.region);
    rs_cost cost = {total, charge.propagated, .span = {charge.time.from, charge.felt_until}, .worst = charge.time,
                    .worst_cost = total};
    cost.by_kind[charge.kind] = total;
    suspect->on_threads += self->job->index->ranks[suspect->rank].first_location != charge.location ? total : 0;
    rs_manner manner = manner_of(self, suspect, &charge);
    if (manner == RS_MANNER_UNEVEN) {
        suspect->delay += (double)charge.delay;
        suspect->spent += (double)charge.spent;
        self->regions[charge.region].most = RS_MAX(self->regions[charge.region].most, charge.delay);
        compare_with_incidents(self->evidence, &charge);
    }
    manner = manner == RS_MANNER_ALONE && is_cut_round(self, &charge) ? RS_MANNER_UNEVEN : manner;
    rs_cost_add(&suspect->costs[manner], &cost);
    if (manner == RS_MANNER_UNEVEN)
        note_unevenness(self, suspect, &charge);
    if (charge.time.to <= suspect->last_round) {
        suspect->rounds++;
        suspect->last_round = charge.time.from;
    }
}

static double total_of(const rs_suspect *suspect)
{
    return suspect->costs[RS_MANNER_SLIGHT].total + suspect->costs[RS_MANNER_UNEVEN].total +
           suspect->costs[RS_MANNER_ALONE].total;
}

static int compare_suspects(const void *left, const void *right)
{
    const rs_suspect *one = left;
    const rs_suspect *other = right;
    if (one->region != other->region)
        return RS_COMPARE(one->region, other->region);
    if (total_of(one) != total_of(other))
        return RS_COMPARE(total_of(other), total_of(one));
    return RS_COMPARE(one->rank, other->rank);
}

bool rs_evidence_gather(rs_evidence *evidence, const rs_reduction *job, rs_error *error)
{
    evidence->suspects.count = 0;
    for (size_t index = 0; index < evidence->incidents.count; index++) {
        rs_incident *incident = &evidence->incidents.items[index];
        incident->caused = incident->like_delays = 0;
        incident->like_rounds = 0;
        incident->felt_in = incident->region;
    }
    hearing self = {evidence, job, RS_MAP_OF(size_t), RS_NEW(unevenness, rs_index_summary(job->index)->region_count)};
    self.roles = rs_openmp_roles(job->index);
    double *weights = rs_waiting_weights(job);
    bool done = rs_charge_waiting(job, weights, take_charge, &self, error);
    free(weights);
    free(self.roles);
    free(self.regions);
    rs_map_release(&self.places);
    RS_ARRAY_SORT(evidence->suspects, compare_suspects);
    return done;
}

static void add_suspect(rs_suspect *sum, const rs_suspect *more)
{
    for (size_t manner = 0; manner < RS_MANNERS; manner++)
        rs_cost_add(&sum->costs[manner], &more->costs[manner]);
    sum->rounds = RS_MAX(sum->rounds, more->rounds);
    sum->on_threads += more->on_threads;
    sum->delay += more->delay;
    sum->spent += more->spent;
    sum->in_kernel |= more->in_kernel;
    sum->slices |= more->slices;
    if (more->longest.cost > sum->longest.cost)
        sum->longest = more->longest;
}

void rs_evidence_fold(rs_evidence *evidence, const bool *minor)
{
    rs_evidence folded = {0};
    hearing self = {.evidence = &folded, .places = RS_MAP_OF(size_t)};
    for (size_t index = 0; index < evidence->suspects.count; index++) {
        const rs_suspect *suspect = &evidence->suspects.items[index];
        add_suspect(suspect_of(&self, suspect->rank, minor[suspect->region] ? RS_NONE : suspect->region), suspect);
    }
    rs_map_release(&self.places);
    RS_ARRAY_RELEASE(evidence->suspects);
    evidence->suspects = folded.suspects;
    RS_ARRAY_SORT(evidence->suspects, compare_suspects);
}

void rs_evidence_release(rs_evidence *evidence)
{
    RS_ARRAY_RELEASE(evidence->incidents);
    RS_ARRAY_RELEASE(evidence->suspects);
}
