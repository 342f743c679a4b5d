#include <criterion/criterion.h>
#include <semaphore.h>

#include "base/clock.h"
#include "reduce/query/asker.h"
#include "tests/reduce/ring.h"

static void wake(void *context)
{
    sem_post(context);
}

static rs_asker *asker_of(const ring *twin, sem_t *woken)
{
    sem_init(woken, 0, 0);
    return rs_asker_create(&(rs_asker_parameters){twin->run.source, false, wake, woken});
}

static rs_query grid_of(const ring *twin)
{
    return (rs_query){RS_QUERY_GRID, {0, twin->duration}, &twin->run.ranks, .count = 4, .rows = 4, .columns = 10};
}

static const rs_answer *settle(rs_asker *asker, sem_t *woken, const rs_query *query)
{
    for (;;) {
        rs_asker_begin_frame(asker);
        const rs_answer *answer = rs_asker_get(asker, "grid", 0, query);
        if (rs_asker_settled(asker))
            return answer;
        sem_wait(woken);
    }
}

Test(asker, the_last_answer_stands_in_until_the_newest_query_is_answered, .timeout = 120)
{
    ring twin = ring_create(1, 4, 200, NULL);
    sem_t woken;
    rs_asker *asker = asker_of(&twin, &woken);
    rs_query query = grid_of(&twin);
    cr_assert_null(rs_asker_get(asker, "grid", 0, &query));
    cr_assert_eq(settle(asker, &woken, &query)->query.columns, 10);

    for (query.columns = 11; query.columns < 200; query.columns++) {
        rs_asker_begin_frame(asker);
        cr_assert_lt(rs_asker_get(asker, "grid", 0, &query)->query.columns, query.columns);
        cr_assert_not(rs_asker_settled(asker));
    }
    cr_assert_eq(settle(asker, &woken, &query)->query.columns, 200);
    cr_assert_null(rs_asker_error(asker));

    query.count = 5;
    cr_assert_eq(settle(asker, &woken, &query)->query.count, 4);
    cr_assert_not_null(rs_asker_error(asker));
    rs_asker_destroy(&asker);
    ring_release(&twin);
}

static void *count_cells(const rs_answer *answer, uint32_t manner)
{
    uint32_t *count = RS_NEW(uint32_t, 1);
    *count = manner * answer->query.rows * answer->query.columns;
    return count;
}

Test(asker, a_digest_replaces_the_cells_and_follows_its_manner, .timeout = 120)
{
    ring twin = ring_create(1, 4, 20, NULL);
    rs_asker *asker = rs_asker_create(&(rs_asker_parameters){.source = twin.run.source, .blocking = true});
    rs_query query = grid_of(&twin);
    for (uint32_t manner = 1; manner <= 2; manner++) {
        rs_asker_begin_frame(asker);
        rs_reply reply = rs_asker_request(asker, &(rs_request){"grid", 0, query, .digest = count_cells, manner});
        cr_assert_eq(*(const uint32_t *)reply.digest, 40 * manner);
        cr_assert(!reply.answer->cells && !reply.lagging && rs_asker_settled(asker));
    }
    rs_asker_destroy(&asker);
    ring_release(&twin);
}

static void *dawdle(const rs_answer *answer, uint32_t manner)
{
    rs_clock_sleep(100 * RS_MILLISECOND);
    return NULL;
}

Test(asker, a_slow_slot_lags_and_is_answered_without_a_further_frame, .timeout = 120)
{
    ring twin = ring_create(1, 4, 20, NULL);
    sem_t woken;
    rs_asker *asker = asker_of(&twin, &woken);
    rs_query query = grid_of(&twin);
    rs_request request = {"grid", 0, query, .digest = dawdle};
    cr_assert_not(rs_asker_request(asker, &request).lagging);
    sem_wait(&woken);

    rs_asker_begin_frame(asker);
    request.query.columns++;
    cr_assert(rs_asker_request(asker, &request).lagging);
    sem_wait(&woken);

    rs_asker_begin_frame(asker);
    cr_assert_eq(rs_asker_request(asker, &request).answer->query.columns, 11);
    cr_assert_null(rs_asker_request(asker, &(rs_request){"draft", 0, query, RS_PURPOSE_DRAFT}).answer);
    cr_assert(rs_asker_settled(asker));
    rs_asker_destroy(&asker);
    ring_release(&twin);
}
