/* The finding about idle OpenMP threads. What they lose while the main thread is in MPI belongs to other findings. */
#include "reduce/findings/words.h"
#include "reduce/modules/modules.h"
#include "reduce/patterns/openmp.h"
#include "reduce/pipeline.h"

/* Of all thread time. */
static const double IDLE_SHARE = 0.05;

static double idle_seconds(const rs_table *table, size_t row)
{
    return rs_table_get(table, row, "idle_s").number - rs_table_get(table, row, "during_mpi_s").number;
}

static uint32_t worst_region(const rs_diagnosis *diagnosis, const rs_table *by_region)
{
    size_t worst = 0;
    for (size_t row = 1; row < by_region->row_count; row++)
        worst = idle_seconds(by_region, row) > idle_seconds(by_region, worst) ? row : worst;
    return rs_region_named(diagnosis->job->index, rs_table_get(by_region, worst, "region").text);
}

static const char *advice_for_barriers(const rs_index *index)
{
    rs_openmp_role *roles = rs_openmp_roles(index);
    bool has_tasks = false;
    for (uint32_t region = 0; roles && region < rs_index_summary(index)->region_count; region++)
        has_tasks |= roles[region] == RS_OPENMP_TASK;
    free(roles);
    return has_tasks ? "Split the longest tasks, and drop dependences that they can do without. For loops, try a "
                       "dynamic schedule."
                     : "Even out the parallel region: try a dynamic or guided schedule, or drop barriers with nowait.";
}

static void add_idle_threads(rs_diagnosis *diagnosis, const rs_table *by_rank, const rs_table *by_region)
{
    rs_pool pool = {0};
    double idle = 0;
    double at_barriers = 0;
    rs_time *spared = RS_ARENA_NEW(&diagnosis->arena, rs_time, rs_index_summary(diagnosis->job->index)->rank_count);
    for (size_t row = 0; row < by_rank->row_count; row++) {
        double threads = (double)rs_table_get(by_rank, row, "threads").integer;
        rs_cost cost = {.total = idle_seconds(by_rank, row) / threads * RS_SECOND};
        uint32_t rank = (uint32_t)rs_table_get(by_rank, row, "rank").integer;
        rs_pool_add(&pool, rank, &cost);
        spared[rank] = (rs_time)cost.total;
        idle += idle_seconds(by_rank, row);
        at_barriers += rs_table_get(by_rank, row, "barrier_s").number;
    }
    rs_finding finding = rs_pool_finding(diagnosis, &pool, RS_FINDING_IDLE_THREADS, worst_region(diagnosis, by_region));
    rs_pool_release(&pool);
    if (finding.cost < IDLE_SHARE * diagnosis->rank_time)
        return;
    finding.show = finding.time = diagnosis->job->window;
    finding.title = "Idle threads";
    finding.remedy = (rs_remedy){"If the threads shared all their rank's work", {.spared = spared}};
    finding.text = RS_WORDS(diagnosis,
                            "The OpenMP threads of %s are idle for %s in serial code and %s at barriers, the most %s. "
                            "Shared among each rank's threads, that is %s.",
                            rs_words_ranks(diagnosis, finding.ranks, false), rs_label_seconds(idle - at_barriers).text,
                            rs_label_seconds(at_barriers).text, rs_words_place(diagnosis, finding.region),
                            rs_words_cost(diagnosis, finding.cost, ""));
    finding.advice = at_barriers > idle / 2
                         ? advice_for_barriers(diagnosis->job->index)
                         : "Put that code in a parallel region, or run more ranks with fewer threads each.";
    RS_ARRAY_PUSH(diagnosis->findings, finding);
}

bool rs_find_idle_threads(rs_diagnosis *diagnosis, rs_error *error)
{
    rs_table by_rank = {0};
    rs_table by_region = {0};
    bool done = rs_pipeline_gather(&rs_module_threads, diagnosis->job, "by=rank", &by_rank, error) &&
                rs_pipeline_gather(&rs_module_threads, diagnosis->job, "by=region", &by_region, error);
    if (done && by_region.row_count > 0)
        add_idle_threads(diagnosis, &by_rank, &by_region);
    rs_table_release(&by_rank);
    rs_table_release(&by_region);
    return done;
}
