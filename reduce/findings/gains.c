/* What mending a finding would gain: the run is replayed on its own machine, without and with the remedy. */
#include <math.h>

#include "base/parallel.h"
#include "reduce/findings/remedies.h"
#include "reduce/findings/words.h"
#include "reduce/replay/loan.h"
#include "trace/mpi/functions.h"

/* Of the runtime: a smaller gain is not told in figures. */
static const double LEAST_GAIN = 0.0005;
static const double ALWAYS_BUSY = 0.99;
/* Of a finding's cost: a smaller gain is not believed where the replay leaves as much unmodelled. */
static const double GOOD_PART = 0.1;

typedef struct trials {
    const rs_diagnosis *diagnosis;
    const rs_script *script;
    rs_time *runtimes; /* with each finding mended, and last with none; 0 where the replay did not finish */
} trials;

static bool try_remedy(void *context, size_t task, unsigned worker, rs_error *error)
{
    const trials *self = context;
    const rs_diagnosis *diagnosis = self->diagnosis;
    rs_remedy remedy = task < diagnosis->findings.count ? diagnosis->findings.items[task].remedy : (rs_remedy){""};
    remedy.question.progress = diagnosis->job->progress;
    return !remedy.condition || rs_replay_runtime(self->script, &remedy.question, &self->runtimes[task], error);
}

/* Whether the one rank at fault computes all the time, so that no other order of its calls would help. */
static bool is_always_busy(const rs_diagnosis *diagnosis, const rs_finding *finding)
{
    const rs_reduction *job = diagnosis->job;
    if (finding->ranks.count != 1 || finding->remedy.question.balance > 0)
        return false;
    uint32_t rank = finding->ranks.items[0];
    return job->index->ranks[rank].location_count == 1 && (double)rs_totals_computing(&diagnosis->survey.ranks[rank]) >=
                                                              ALWAYS_BUSY * (double)(job->window.to - job->window.from);
}

/* The share of rank time that a replay keeps as it was, although it may be waiting: calls that are not modelled, scans,
 * in which a library may also hold up the lower ranks, and a main thread's time while other threads communicate. */
static double unmodelled_share(const rs_diagnosis *diagnosis, const rs_script *script)
{
    const rs_index *index = diagnosis->job->index;
    rs_script_facts facts = rs_script_facts_of(script);
    double share = facts.has_threads ? 1 : facts.kept_share;
    for (uint32_t region = 0; region < rs_index_summary(index)->region_count; region++) {
        const rs_mpi_function *function =
            diagnosis->survey.in_call[region] > 0 ? rs_mpi_function_find(rs_index_region(index, region).name) : NULL;
        if (function && function->collective == RS_COLLECTIVE_SCAN)
            share += diagnosis->survey.in_call[region] / diagnosis->rank_time;
    }
    return share;
}

/* A balanced replay also spreads the incidents of the ranks that it relieves. This is their excess. */
static rs_time spread_incidents(const rs_diagnosis *diagnosis, const rs_question *question)
{
    rs_time excess = 0;
    for (size_t index = 0; index < diagnosis->evidence.incidents.count; index++) {
        const rs_incident *incident = &diagnosis->evidence.incidents.items[index];
        for (size_t place = 0; place < question->relieved.count; place++)
            if (question->relieved.items[place] == diagnosis->job->index->locations[incident->location].rank &&
                (question->balanced_region == 0 || question->balanced_region == incident->felt_in + 1))
                excess += incident->excess;
    }
    return excess;
}

/* No other order of calls helps a late partner that computes all the time. */
static void relieve_busy_partner(const rs_diagnosis *diagnosis, rs_finding *finding)
{
    if ((finding->kind != RS_FINDING_LATE_SENDER && finding->kind != RS_FINDING_LATE_RECEIVER) ||
        !is_always_busy(diagnosis, finding))
        return;
    finding->advice = "It computes all the time. Give it less work, or share its work with the ranks that wait.";
    finding->remedy = rs_remedy_balance(finding->ranks, RS_NONE);
}

static void state_gain(rs_diagnosis *diagnosis, rs_finding *finding, double share, double unmodelled)
{
    double cost = finding->cost / diagnosis->rank_time;
    if (share < GOOD_PART * cost && unmodelled >= GOOD_PART * cost)
        return;
    rs_time runtime = diagnosis->job->window.to - diagnosis->job->window.from;
    double spread = (double)spread_incidents(diagnosis, &finding->remedy.question) / (double)runtime;
    share = RS_MAX(share - spread, RS_MIN(share, cost));
    finding->gain = round(share * (double)runtime);
    bool busy = share < LEAST_GAIN && is_always_busy(diagnosis, finding);
    if (share < LEAST_GAIN)
        finding->prediction =
            RS_WORDS(diagnosis, "%s, the run would be no shorter: %s.", finding->remedy.condition,
                     busy ? RS_WORDS(diagnosis, "rank %u computes all the time", finding->ranks.items[0])
                          : "something else holds it up too");
    else
        finding->prediction =
            RS_WORDS(diagnosis, "%s, the run would be %.1f%% shorter: %s in place of %s.", finding->remedy.condition,
                     100 * share, rs_label_time(runtime - (rs_time)finding->gain).text, rs_label_time(runtime).text);
}

bool rs_predict_gains(rs_diagnosis *diagnosis, rs_error *error)
{
    const rs_reduction *job = diagnosis->job;
    size_t count = diagnosis->findings.count;
    if (count == 0)
        return true;
    bool any = false;
    bool hangs = false;
    for (rs_finding *finding = diagnosis->findings.items; finding < diagnosis->findings.items + count; finding++) {
        relieve_busy_partner(diagnosis, finding);
        finding->gain = NAN;
        finding->prediction = "";
        hangs |= finding->kind == RS_FINDING_HANG;
        any |= finding->remedy.condition != NULL;
    }
    /* A replay of some ranks lacks the others, which they wait for, and so does one of a trace that is cut. */
    const rs_summary *summary = rs_index_summary(job->index);
    if (!any || hangs || summary->facts.totals_only || job->ranks->count < summary->rank_count ||
        rs_summary_lacks_events(summary))
        return true;
    rs_script *own;
    const rs_script *script = rs_script_borrow(job, &own, error);
    trials self = {diagnosis, script, RS_NEW(rs_time, count + 1)};
    bool done =
        script && rs_parallel_run(&(rs_parallel){job->threads, count + 1, try_remedy, &self, job->progress}, error);
    double unmodelled = done ? unmodelled_share(diagnosis, script) : 0;
    for (size_t index = 0; done && index < count; index++)
        if (self.runtimes[index] > 0 && self.runtimes[count] > 0)
            state_gain(diagnosis, &diagnosis->findings.items[index],
                       RS_MAX(1 - (double)self.runtimes[index] / (double)self.runtimes[count], 0), unmodelled);
    free(self.runtimes);
    rs_script_destroy(&own);
    return done;
}
