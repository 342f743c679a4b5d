#include "reduce/sweep/charges.h"

#include "reduce/sweep/lateness.h"
#include "reduce/sweep/sweep.h"

/* One reason for one wait. The key is the wait's end, its location, and the reason's number. */
typedef struct reason_row {
    rs_sweep_key key;
    rs_time length;
    int64_t kind;
    int64_t culprit;
    rs_time span;   /* back to when the two were in step */
    int64_t region; /* OWN_WAITING, or a cause */
    rs_time delay;
    rs_time spent;
} reason_row;

enum { OWN_WAITING = -1 };

/* Of a rate: a smaller one beside it does not say how long a delay is felt. */
static const double TRIFLE = 0.05;

/* A cost that lies evenly on a location's waits, back to a time. */
typedef struct burden {
    rs_time until;
    uint32_t location;
    double rate;
} burden;

typedef struct account {
    double rate;        /* what each nanosecond of its waiting costs others */
    uint32_t burdens;   /* that make up the rate */
    rs_time felt_until; /* the end of the last wait that has much of a part in it */
    /* For the present moment: */
    uint32_t creditors;  /* waits that have yet to pass a cost to it */
    uint32_t first_row;  /* of its wait, counted from 1; 0 if none ends now */
    bool already_shared; /* that wait */
} account;

typedef struct ledger {
    const rs_reduction *job;
    const double *weights;
    rs_charge_sink *sink;
    void *context;
    rs_examiner *examiners;   /* for each thread */
    account *accounts;        /* for each location */
    RS_ARRAY(burden) burdens; /* a heap, with the latest `until` on top */
    const reason_row *rows;   /* of the present moment */
    const reason_row *rows_end;
} ledger;

static void gather(void *context, unsigned worker, uint32_t location, rs_gathering *gathering)
{
    const ledger *self = context;
    rs_window window = self->job->window;
    rs_examiner *examiner = &self->examiners[worker];
    if (!examiner->reader)
        *examiner = rs_examiner_for(self->job->index, window);
    uint64_t before = rs_reader_waits_before(examiner->reader, location, window.from);
    uint64_t end = rs_reader_waits_before(examiner->reader, location, window.to);
    for (uint64_t number = before - (before > 0); number < end && !rs_progress_cancelled(self->job->progress);
         number++) {
        rs_wait_row wait = rs_reader_wait(examiner->reader, location, number);
        rs_time length = rs_window_overlap(window, wait.interval.start, rs_interval_end(&wait.interval));
        if (length == 0)
            continue;
        rs_lateness lateness;
        rs_examine_wait(examiner, location, number, &lateness);
        for (size_t index = 0; index < lateness.count; index++) {
            const rs_reason *reason = &lateness.reasons[index];
            reason_row row = {
                .key = {lateness.since.to, location, (int64_t)index},
                .length = length,
                .kind = rs_weight_bucket(wait.interval.weight),
                .culprit = reason->location,
                .span = lateness.since.to - lateness.since.from,
                .region = reason->region == RS_NONE ? OWN_WAITING : (int64_t)reason->region,
                .delay = reason->delay,
                .spent = reason->spent,
            };
            rs_gathering_add(gathering, &row);
        }
    }
}

static void add_burden(ledger *self, burden added, rs_time felt_until)
{
    account *bearer = &self->accounts[added.location];
    if (bearer->rate <= TRIFLE * added.rate)
        bearer->felt_until = felt_until;
    else if (added.rate > TRIFLE * bearer->rate)
        bearer->felt_until = RS_MAX(bearer->felt_until, felt_until);
    bearer->rate += added.rate;
    bearer->burdens++;
    RS_ARRAY_PUSH(self->burdens, added);
    burden *heap = self->burdens.items;
    size_t place = self->burdens.count - 1;
    for (; place > 0 && heap[(place - 1) / 2].until < added.until; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = added;
}

static void lift_top_burden(ledger *self)
{
    burden *heap = self->burdens.items;
    account *bearer = &self->accounts[heap[0].location];
    /* Rounding must leave nothing behind. */
    bearer->rate = --bearer->burdens > 0 ? RS_MAX(bearer->rate - heap[0].rate, 0) : 0;
    size_t count = --self->burdens.count;
    burden moved = heap[count];
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].until > heap[child].until;
        if (heap[child].until <= moved.until)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = moved;
}

static const reason_row *end_of_wait(const ledger *self, const reason_row *first)
{
    const reason_row *row = first + 1;
    while (row < self->rows_end && row->key.location == first->key.location)
        row++;
    return row;
}

/* Returns a wait of the present moment that has got all its costs by this one, or null. */
static const reason_row *share_wait(ledger *self, const reason_row *first)
{
    const reason_row *end = end_of_wait(self, first);
    double delays = 0;
    for (const reason_row *row = first; row < end; row++)
        delays += (double)row->delay;
    account *own = &self->accounts[first->key.location];
    own->already_shared = true;
    double weight = self->weights ? self->weights[first->key.location] : 1;
    const reason_row *freed = NULL;
    for (const reason_row *row = first; row < end; row++) {
        double part = (double)row->length * (double)row->delay / delays;
        rs_charge charge = {
            .location = (uint32_t)row->culprit,
            .region = row->region == OWN_WAITING ? RS_REGION_UNNAMED : (uint32_t)row->region,
            .kind = (rs_wait_kind)row->kind,
            .time = {row->key.time - row->span, row->key.time},
            .felt_until = own->rate > TRIFLE ? own->felt_until : row->key.time,
            .delay = row->delay,
            .spent = row->spent,
            .direct = part * weight,
            .propagated = part * own->rate,
        };
        double cost = charge.direct + charge.propagated;
        /* Waits can form a ring where clocks disagree. The cost then stays with the location at which it closes. */
        if (row->region == OWN_WAITING && !self->accounts[row->culprit].already_shared) {
            add_burden(self, (burden){charge.time.from, charge.location, cost / (double)row->spent}, charge.felt_until);
            account *next = &self->accounts[row->culprit];
            freed = --next->creditors == 0 && next->first_row ? &self->rows[next->first_row - 1] : freed;
        } else if (cost > 0) {
            self->sink(self->context, &charge);
        }
    }
    return freed;
}

/* Waits that end together may hang on each other. Each is shared once all that pass a cost to it have been. */
static bool visit(void *context, const void *rows, size_t count, rs_error *error)
{
    ledger *self = context;
    self->rows = rows;
    self->rows_end = self->rows + count;
    while (self->burdens.count > 0 && self->burdens.items[0].until >= self->rows->key.time)
        lift_top_burden(self);
    for (const reason_row *row = self->rows; row < self->rows_end; row++) {
        self->accounts[row->culprit].creditors += row->region == OWN_WAITING;
        if (row->key.serial == 0)
            self->accounts[row->key.location].first_row = (uint32_t)(row - self->rows) + 1;
    }
    for (int rings = 0; rings <= 1; rings++) {
        for (const reason_row *row = self->rows; row < self->rows_end; row++) {
            const account *own = &self->accounts[row->key.location];
            const reason_row *wait = !own->already_shared && (own->creditors == 0 || rings) ? row : NULL;
            while (wait)
                wait = share_wait(self, wait);
        }
    }
    for (const reason_row *row = self->rows; row < self->rows_end; row++) {
        self->accounts[row->culprit].creditors = 0;
        self->accounts[row->key.location].first_row = 0;
        self->accounts[row->key.location].already_shared = false;
    }
    return true;
}

bool rs_charge_waiting(const rs_reduction *job, const double *weights, rs_charge_sink *sink, void *context,
                       rs_error *error)
{
    ledger self = {
        .job = job,
        .weights = weights,
        .sink = sink,
        .context = context,
        .examiners = RS_NEW(rs_examiner, job->threads),
        .accounts = RS_NEW(account, rs_index_summary(job->index)->location_count),
    };
    bool done = rs_sweep_run(&(rs_sweep){job, true, RS_COLUMNS_OF(reason_row), gather, visit, &self}, error);
    for (unsigned worker = 0; worker < job->threads; worker++)
        rs_examiner_release(&self.examiners[worker]);
    RS_ARRAY_RELEASE(self.burdens);
    free(self.examiners);
    free(self.accounts);
    return done;
}
