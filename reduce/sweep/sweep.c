#include "reduce/sweep/sweep.h"

#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "trace/store/build/sorter.h"

enum { SORTING_MEMORY = 128 * RS_MIB, MOST_TASKS = 4096 };

/* The sorter's rows begin with a shard, which is always 0 here. A backward sweep negates the times. */
enum { SHARD_COLUMNS = 1 };

typedef struct traversal {
    const rs_sweep *sweep;
    rs_sorter *sorter;
    size_t tasks;
} traversal;

struct rs_gathering {
    const traversal *traversal;
    unsigned worker;
};

void rs_gathering_add(rs_gathering *gathering, const void *row)
{
    const rs_sweep *sweep = gathering->traversal->sweep;
    int64_t sorted[RS_PAGE_COLUMNS];
    sorted[0] = 0;
    rs_row_copy(sorted + SHARD_COLUMNS, row, sweep->columns);
    rs_time time = ((const rs_sweep_key *)row)->time;
    sorted[SHARD_COLUMNS] = sweep->backward ? -time : time;
    rs_sorter_add(gathering->traversal->sorter, gathering->worker, sorted);
}

static bool gather(void *context, size_t task, unsigned worker, rs_error *error)
{
    const traversal *self = context;
    const rs_sweep *sweep = self->sweep;
    uint64_t count = rs_index_summary(sweep->job->index)->location_count;
    rs_gathering gathering = {self, worker};
    for (uint64_t location = count * task / self->tasks; location < count * (task + 1) / self->tasks; location++)
        sweep->gather(sweep->context, worker, (uint32_t)location, &gathering);
    return true;
}

static bool visit_in_order(const traversal *self, rs_error *error)
{
    const rs_sweep *sweep = self->sweep;
    RS_ARRAY(int64_t) moment = {0};
    rs_merge merge;
    const int64_t *sorted = rs_merge_open(&merge, self->sorter, 0, 1);
    bool going = true;
    while (sorted && going) {
        rs_time order = sorted[SHARD_COLUMNS];
        size_t count = 0;
        for (; sorted && sorted[SHARD_COLUMNS] == order; sorted = rs_merge_next(&merge), count++) {
            RS_ARRAY_RESERVE(moment, (count + 1) * sweep->columns);
            int64_t *row = moment.items + count * sweep->columns;
            rs_row_copy(row, sorted + SHARD_COLUMNS, sweep->columns);
            row[0] = sweep->backward ? -order : order;
        }
        going = sweep->visit(sweep->context, moment.items, count, error) &&
                (!rs_progress_cancelled(sweep->job->progress) || rs_fail_cancelled(error));
    }
    rs_merge_release(&merge);
    RS_ARRAY_RELEASE(moment);
    return going;
}

static bool check_scratch(const traversal *self, const char *folder, rs_error *error)
{
    int failure = rs_sorter_failure(self->sorter);
    return !failure || rs_fail(error, "cannot keep a scratch file in %s: %s. Name another folder with TMPDIR", folder,
                               strerror(failure));
}

bool rs_sweep_run(const rs_sweep *sweep, rs_error *error)
{
    const rs_reduction *job = sweep->job;
    const char *folder = rs_folder_for_scratch();
    traversal self = {
        .sweep = sweep,
        .sorter = rs_sorter_create(&(rs_sorter_parameters){
            .shape = {SHARD_COLUMNS + sweep->columns, SHARD_COLUMNS + RS_COLUMNS_OF(rs_sweep_key)},
            .workers = job->threads,
            .memory = SORTING_MEMORY / job->threads,
            .folder = folder,
        }),
        .tasks = RS_MIN(rs_index_summary(job->index)->location_count, MOST_TASKS),
    };
    bool done = check_scratch(&self, folder, error) &&
                rs_parallel_run(&(rs_parallel){job->threads, self.tasks, gather, &self, job->progress}, error) &&
                rs_index_sound(job->index, error);
    if (done)
        rs_sorter_seal(self.sorter);
    done = done && check_scratch(&self, folder, error) && visit_in_order(&self, error) &&
           check_scratch(&self, folder, error);
    rs_sorter_destroy(&self.sorter);
    return done;
}
