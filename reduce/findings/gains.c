/* What mending a finding would gain: the run is replayed on its own machine, without and with the remedy. */
#include <math.h>

#include "base/parallel.h"
#include "reduce/findings/words.h"
#include "reduce/replay/loan.h"

/* Of the runtime: a smaller gain is not told in figures. */
static const double LEAST_GAIN = 0.0005;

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

static void state_gain(rs_diagnosis *diagnosis, rs_finding *finding, double share)
{
    rs_time runtime = diagnosis->job->window.to - diagnosis->job->window.from;
    finding->gain = round(share * (double)runtime);
    if (share < LEAST_GAIN)
        finding->prediction = RS_WORDS(diagnosis, "%s, the run would be no shorter: something else holds it up too.",
                                       finding->remedy.condition);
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
    for (rs_finding *finding = diagnosis->findings.items; finding < diagnosis->findings.items + count; finding++) {
        finding->gain = NAN;
        finding->prediction = "";
        any |= finding->remedy.condition != NULL;
    }
    if (!any || rs_index_summary(job->index)->facts.totals_only)
        return true;
    rs_script *own;
    const rs_script *script = rs_script_borrow(job, &own, error);
    trials self = {diagnosis, script, RS_NEW(rs_time, count + 1)};
    bool done =
        script && rs_parallel_run(&(rs_parallel){job->threads, count + 1, try_remedy, &self, job->progress}, error);
    for (size_t index = 0; done && index < count; index++)
        if (self.runtimes[index] > 0 && self.runtimes[count] > 0)
            state_gain(diagnosis, &diagnosis->findings.items[index],
                       RS_MAX(1 - (double)self.runtimes[index] / (double)self.runtimes[count], 0));
    free(self.runtimes);
    rs_script_destroy(&own);
    return done;
}
