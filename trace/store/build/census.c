#include "trace/store/build/census.h"

enum { MOST_ENROLMENTS = 1 << 20, LEAST_A_LOCATION = 16 };

void rs_census_take(rs_census *census, rs_worker *worker, uint32_t rank, const rs_event *event)
{
    bool shows_member = event->kind == RS_EVENT_SEND || event->kind == RS_EVENT_RECEIVE ||
                        event->kind == RS_EVENT_COLLECTIVE || event->kind == RS_EVENT_MEMBER;
    size_t known = census->seen.count;
    if (!shows_member || (known > 0 && event->communicator == census->latest))
        return;
    census->latest = event->communicator;
    if (event->communicator == RS_FINALIZE_COMMUNICATOR ||
        known >= RS_MAX(MOST_ENROLMENTS / worker->builder->location_count, LEAST_A_LOCATION))
        return;
    census->seen.value_size = sizeof(bool);
    rs_map_insert(&census->seen, event->communicator);
    if (census->seen.count > known)
        RS_ARRAY_PUSH(worker->enrolments, (rs_enrolment){event->communicator, event->time, {rank, 1}});
}

void rs_census_release(rs_census *census)
{
    rs_map_release(&census->seen);
}

static int compare_enrolments(const void *left, const void *right)
{
    const rs_enrolment *one = left;
    const rs_enrolment *other = right;
    return one->communicator != other->communicator ? RS_COMPARE(one->communicator, other->communicator)
                                                    : RS_COMPARE(one->ranks.first, other->ranks.first);
}

static void gather_enrolments(rs_builder *builder)
{
    for (rs_worker *worker = builder->workers; worker < builder->workers + builder->worker_count; worker++) {
        for (size_t index = 0; index < worker->enrolments.count; index++)
            RS_ARRAY_PUSH(builder->definitions.enrolments, worker->enrolments.items[index]);
        RS_ARRAY_RELEASE(worker->enrolments);
    }
    RS_ARRAY_SORT(builder->definitions.enrolments, compare_enrolments);
}

/* Enrolments come in order, so that of a known communicator belongs to the last. */
static void enrol(rs_builder *builder, const rs_enrolment *enrolment)
{
    size_t count = builder->communicators.count;
    if (count == 0 || builder->communicators.items[count - 1].identity != enrolment->communicator) {
        *(uint32_t *)rs_map_insert(&builder->communicator_numbers, enrolment->communicator) = (uint32_t)count++;
        RS_ARRAY_PUSH(
            builder->communicators,
            (rs_listed_communicator){
                enrolment->communicator, NULL, SIZE_MAX, enrolment->since, {.first_run = builder->members.count}});
    }
    rs_listed_communicator *listed = &builder->communicators.items[count - 1];
    listed->since = RS_MIN(listed->since, enrolment->since);
    uint32_t first = enrolment->ranks.first;
    uint32_t end = first + RS_MIN(enrolment->ranks.count, builder->definitions.rank_count - first);
    rs_rank_run *run = builder->members.count ? &builder->members.items[builder->members.count - 1] : NULL;
    if (!run || listed->record.run_count == 0 || run->first + run->count < first) {
        RS_ARRAY_PUSH(builder->members, (rs_rank_run){first, 0});
        listed->record.run_count++;
        run = &builder->members.items[builder->members.count - 1];
    }
    uint32_t added = end - RS_MIN(end, run->first + run->count);
    run->count += added;
    listed->record.size += added;
}

static int compare_communicators(const void *left, const void *right)
{
    const rs_listed_communicator *one = left;
    const rs_listed_communicator *other = right;
    if (one->defined_as != other->defined_as)
        return RS_COMPARE(one->defined_as, other->defined_as);
    return one->since != other->since ? RS_COMPARE(one->since, other->since)
                                      : RS_COMPARE(one->identity, other->identity);
}

void rs_census_conclude(rs_builder *builder)
{
    const rs_definitions *definitions = &builder->definitions;
    gather_enrolments(builder);
    builder->communicator_numbers = RS_MAP_OF(uint32_t);
    for (size_t index = 0; index < definitions->enrolments.count; index++)
        if (definitions->enrolments.items[index].ranks.first < definitions->rank_count)
            enrol(builder, &definitions->enrolments.items[index]);
    RS_ARRAY_RELEASE(builder->definitions.enrolments);
    for (size_t index = 0; index < definitions->communicators.count; index++) {
        const rs_communicator_definition *defined = &definitions->communicators.items[index];
        const uint32_t *place = rs_map_find(&builder->communicator_numbers, defined->identity);
        if (place) {
            builder->communicators.items[*place].name = defined->name;
            builder->communicators.items[*place].defined_as = index;
        }
    }
    RS_ARRAY_SORT(builder->communicators, compare_communicators);
    for (uint32_t number = 0; number < builder->communicators.count; number++)
        *(uint32_t *)rs_map_insert(&builder->communicator_numbers, builder->communicators.items[number].identity) =
            number;
}

int64_t rs_census_number(const rs_builder *builder, int64_t identity)
{
    const uint32_t *number = rs_map_find(&builder->communicator_numbers, (uint64_t)identity);
    return number ? *number : identity | INT64_MIN;
}
