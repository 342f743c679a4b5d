#include "trace/import/halves.h"

#include <string.h>

#include "trace/store/options.h"
#include "trace/store/page.h"

/* Of one key. With more, the oldest counts as having no other half. */
enum { MOST_WAITING = 1 << 16, MEMORY_SHARES = 16, SHARD_BITS = 16 };

typedef struct row {
    int64_t shard;
    int64_t key;
    rs_time time;
    int64_t serial;

    int64_t is_end;
    int64_t lane;
    int64_t details[3];
} row;

void rs_halves_add(rs_halves *halves, rs_half half)
{
    const rs_read_options *options = halves->import->options;
    if (!halves->sorter)
        halves->sorter = rs_sorter_create(&(rs_sorter_parameters){
            .shape = {RS_COLUMNS_OF(row), offsetof(row, is_end) / sizeof(int64_t)},
            .workers = 1,
            .sorts_behind = true,
            .memory = (options->memory ? options->memory : RS_DEFAULT_MEMORY) / MEMORY_SHARES,
            .folder = options->scratch_folder,
        });
    /* The sorter's first field is a small number. */
    row added = {(int64_t)(half.key >> (64 - SHARD_BITS)),
                 (int64_t)half.key,
                 half.time,
                 halves->serial++,
                 half.is_end,
                 half.lane};
    memcpy(added.details, half.details, sizeof added.details);
    rs_sorter_add(halves->sorter, 0, &added);
}

/* The halves of one key that wait for another, which are all starts or all ends. */
typedef struct queue {
    rs_half *items;
    size_t first;
    size_t count;
    rs_halves_visitor *visit;
    void *context;
} queue;

static rs_half *item_at(const queue *self, size_t place)
{
    return &self->items[(self->first + place) % MOST_WAITING];
}

static void pass_oldest(queue *self, const rs_half *other)
{
    const rs_half *oldest = item_at(self, 0);
    self->visit(self->context, oldest->is_end ? other : oldest, oldest->is_end ? oldest : other);
    self->count--;
    self->first = self->count ? self->first + 1 : 0;
}

static void take(queue *self, const rs_half *half, rs_halves_rule rule)
{
    while (self->count > 0 && item_at(self, 0)->key != half->key)
        pass_oldest(self, NULL);
    if (rule == RS_HALVES_NESTED && half->is_end) {
        self->visit(self->context, self->count ? item_at(self, --self->count) : NULL, half);
    } else if (self->count > 0 && item_at(self, 0)->is_end != half->is_end) {
        pass_oldest(self, half);
    } else {
        if (self->count == MOST_WAITING)
            pass_oldest(self, NULL);
        *item_at(self, self->count++) = *half;
    }
}

bool rs_halves_join(rs_halves *halves, rs_halves_rule rule, rs_halves_visitor *visit, void *context, rs_error *error)
{
    if (!halves->sorter || !visit) {
        rs_sorter_destroy(&halves->sorter);
        return true;
    }
    rs_sorter_seal(halves->sorter);
    queue waiting = {rs_reallocate(NULL, MOST_WAITING, sizeof(rs_half)), .visit = visit, .context = context};
    rs_merge merge;
    for (const row *next = rs_merge_open(&merge, halves->sorter, INT64_MIN, INT64_MAX);
         next && rs_import_goes_on(halves->import); next = rs_merge_next(&merge)) {
        rs_half half = {(uint64_t)next->key, next->time, next->is_end != 0, (uint32_t)next->lane};
        memcpy(half.details, next->details, sizeof half.details);
        take(&waiting, &half, rule);
    }
    while (waiting.count > 0)
        pass_oldest(&waiting, NULL);
    rs_merge_release(&merge);
    free(waiting.items);
    int failure = rs_sorter_failure(halves->sorter);
    rs_sorter_destroy(&halves->sorter);
    return !failure || rs_fail(error, "cannot sort the events of %s in %s: %s. Make room there", halves->import->path,
                               halves->import->options->scratch_folder, strerror(failure));
}
