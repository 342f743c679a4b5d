#include "trace/store/clocks/testimony.h"

#include "trace/store/build/matching.h"
#include "trace/store/page.h"

/* The builder's own streams still hold about half of the memory. */
enum { MEMORY_SHARES = 12 };

rs_sorter *rs_testimony_sorter_create(const rs_testimony *testimony, size_t columns)
{
    const rs_builder *builder = testimony->builder;
    return rs_sorter_create(&(rs_sorter_parameters){
        .shape = {columns, columns},
        .workers = 1,
        .memory = builder->memory / MEMORY_SHARES,
        .folder = builder->folder,
    });
}

void rs_testimony_sorter_destroy(const rs_testimony *testimony, rs_sorter **sorter)
{
    if (*sorter && rs_sorter_failure(*sorter))
        testimony->builder->file.failure = rs_sorter_failure(*sorter);
    rs_sorter_destroy(sorter);
}

typedef struct moment {
    int64_t rank;
    rs_time time;
} moment;

static void add_bound(rs_testimony *testimony, rs_bound_kind kind, moment cause, moment effect, rs_time blocked_from)
{
    if (cause.rank == effect.rank)
        return;
    bool downward = cause.rank > effect.rank;
    moment low = downward ? effect : cause;
    moment high = downward ? cause : effect;
    rs_sorter_add(testimony->bounds, 0,
                  &(rs_bound){low.rank, high.rank, kind >= RS_BOUND_EXCHANGE ? kind : 0, low.time, high.time, downward,
                              kind, RS_MAX(effect.time - blocked_from, 0)});
}

static void take_message(void *context, const rs_message_end *send, const rs_message_end *receive, bool doubtful)
{
    /* Where a probe did the waiting, that is the call which `blocked` describes. */
    rs_time blocked = RS_MIN(receive->blocked.to, receive->time) - receive->blocked.from;
    add_bound(context, doubtful ? RS_BOUND_DOUBTFUL : RS_BOUND_MESSAGE, (moment){send->sender, send->time},
              (moment){receive->receiver, receive->time}, receive->time - blocked);
}

static rs_barrier_member member_of(const rs_testimony *testimony, const rs_collective_part *part)
{
    return (rs_barrier_member){testimony->builder->definitions.locations.items[part->location].rank,
                               rs_part_leaves(part),
                               part->entered,
                               {part->blocked.from, part->blocked.to}};
}

static void add_meeting(rs_testimony *testimony, rs_bound_kind kind, rs_barrier_member one, rs_barrier_member other)
{
    if (other.leaves)
        add_bound(testimony, kind, (moment){one.rank, one.entered}, (moment){other.rank, other.blocked.to},
                  other.blocked.from);
}

static void add_release(rs_testimony *testimony, rs_barrier_member one, rs_barrier_member other, rs_time quickest)
{
    if (one.leaves && other.leaves)
        add_bound(testimony, RS_BOUND_RELEASE, (moment){one.rank, one.blocked.to - quickest},
                  (moment){other.rank, other.blocked.to}, other.blocked.to);
}

/* Each member is set against the first alone, so that nothing has the size of ranks times ranks. */
static void take_collective(void *context, const rs_collective_member *leader, const rs_collective_part *parts,
                            size_t count)
{
    rs_testimony *testimony = context;
    int64_t kind = leader->part.kind;
    rs_time quickest = INT64_MAX;
    for (const rs_collective_part *part = parts; part < parts + count; part++) {
        if (part->kind != kind)
            return;
        if (rs_part_leaves(part))
            quickest = RS_MIN(quickest, part->blocked.to - part->entered);
    }
    if (count < 2 || (kind != RS_COLLECTIVE_BARRIER && kind != RS_COLLECTIVE_ALL_TO_ALL))
        return;
    rs_bound_kind bound = kind == RS_COLLECTIVE_BARRIER ? RS_BOUND_BARRIER : RS_BOUND_EXCHANGE;
    rs_barrier_member hub = member_of(testimony, parts);
    uint64_t first = testimony->members.count;
    for (size_t index = 0; index < count; index++) {
        rs_barrier_member member = member_of(testimony, &parts[index]);
        add_meeting(testimony, bound, hub, member);
        add_meeting(testimony, bound, member, hub);
        add_release(testimony, hub, member, quickest);
        add_release(testimony, member, hub, quickest);
        if (kind == RS_COLLECTIVE_BARRIER)
            rs_reel_add(&testimony->members, &member);
    }
    if (kind == RS_COLLECTIVE_BARRIER)
        rs_reel_add(&testimony->barriers, &(rs_barrier){first, first + count, first, INT64_MIN, INT64_MAX});
}

rs_testimony rs_testimony_gather(rs_builder *builder)
{
    rs_testimony testimony = {
        .builder = builder,
        .barriers = rs_reel_open(builder, sizeof(rs_barrier)),
        .members = rs_reel_open(builder, sizeof(rs_barrier_member)),
    };
    testimony.bounds = rs_testimony_sorter_create(&testimony, RS_COLUMNS_OF(rs_bound));
    rs_messages_visit(builder, take_message, &testimony);
    if (!(builder->definitions.facts.lacks & RS_LACKS_MEMBERS))
        rs_collectives_visit(builder, 0, builder->definitions.rank_count, take_collective, &testimony);
    rs_sorter_seal(testimony.bounds);
    /* Members first: if they cannot be mapped, the barriers that point at them are not either. */
    rs_reel_map(&testimony.members);
    rs_reel_map(&testimony.barriers);
    return testimony;
}

void rs_testimony_release(rs_testimony *testimony)
{
    rs_testimony_sorter_destroy(testimony, &testimony->bounds);
    rs_reel_release(&testimony->barriers);
    rs_reel_release(&testimony->members);
}
