#include "trace/log/polls.h"

#include <criterion/criterion.h>

typedef struct kept {
    rs_event_sink sink;
    size_t count;
    rs_event events[16];
    rs_poll_folder folder;
} kept;

static bool keep(rs_event_sink *sink, const rs_event *event)
{
    kept *self = (kept *)sink;
    self->events[self->count++] = *event;
    return true;
}

static void give(kept *self, const char *name, rs_event_kind kind, rs_time time)
{
    rs_region_definition region = {name, "MPI", RS_ACTIVITY_MPI};
    rs_poll_folder_take(&self->folder, &(rs_event){.kind = kind, .region = 7, .time = time}, &region, &self->sink);
}

static void call(kept *self, const char *name, rs_time from, rs_time to)
{
    give(self, name, RS_EVENT_ENTER, from);
    give(self, name, RS_EVENT_LEAVE, to);
}

Test(polls, failures_fold_into_the_success_that_follows)
{
    kept out = {{keep}};
    call(&out, "MPI_Test", 0, 50);
    call(&out, "MPI_Test", 900, 950);
    give(&out, "MPI_Test", RS_EVENT_ENTER, 1000);
    give(&out, "MPI_Test", RS_EVENT_RECEIVE, 1040);
    give(&out, "MPI_Test", RS_EVENT_LEAVE, 1050);
    call(&out, "MPI_Test", 1100, 1150);
    rs_poll_folder_end(&out.folder, &out.sink);
    const rs_time times[] = {0, 1040, 1050, 1100, 1150};
    cr_assert_eq(out.count, RS_COUNT(times));
    for (size_t index = 0; index < out.count; index++)
        cr_expect_eq(out.events[index].time, times[index]);
    cr_expect_eq(out.events[2].count, 2);
    cr_expect_eq(out.events[4].count, 0);
}

Test(polls, work_between_polls_and_other_calls_stay)
{
    kept polls = {{keep}};
    kept others = {{keep}};
    for (rs_time start = 0; start < 3; start++) {
        call(&polls, "MPI_Iprobe", 1200 * start, 1200 * start + 50);
        call(&others, "MPI_Wait", 100 * start, 100 * start + 50);
    }
    rs_poll_folder_end(&polls.folder, &polls.sink);
    cr_expect_eq(polls.count, 6);
    cr_expect_eq(others.count, 6);
}
