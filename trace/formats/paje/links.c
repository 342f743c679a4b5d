#include "trace/formats/paje/links.h"

#include <string.h>

#include "trace/mpi/functions.h"

enum { SIZE, TAG, TURN }; /* a half's details */

enum { SIMGRID_ANY_TAG = -444, BALANCES = 1 << 12 };

/* How the keys of MPI_Sendrecv name the peer: by its actor, as all others do, or by its rank, which is one less. */
typedef enum naming { BY_ACTOR, BY_RANK, NAMINGS } naming;

/* The key of a channel of SimGrid is a sum, so that a peer or a tag can be changed in it. */
#define SENDER_STEP UINT64_C(0x9e3779b97f4a7c15)
#define RECEIVER_STEP UINT64_C(0xd6e8feb86659fd93)

/* The MPI call that a lane is in, or has just left. */
typedef struct rs_paje_call {
    const rs_mpi_function *function; /* null for any other state */
    rs_time changed;
    int64_t last_turn; /* within it; 0 while it is open */
    uint32_t starts;   /* of links */
    uint32_t ends;
} call;

rs_paje_links rs_paje_links_for(rs_paje_world *world, const char *head)
{
    rs_paje_links links = {
        .world = world,
        .simgrid = strstr(head, "generated using SimGrid") != NULL,
        .internals = strstr(head, "tracing/smpi/internals:yes") || strstr(head, "tracing/smpi/internals:1"),
        .echoes = RS_MAP_OF(bool),
        .balances = RS_NEW(int64_t, (size_t)NAMINGS * BALANCES),
    };
    links.halves = links.exchanges = links.leftovers = (rs_halves){world->import};
    return links;
}

void rs_paje_note_state(rs_paje_links *links, uint32_t lane, rs_time time, uint32_t region)
{
    rs_import *import = links->world->import;
    while (links->calls.count <= lane)
        RS_ARRAY_PUSH(links->calls, (call){0});
    call *own = &links->calls.items[lane];
    if (region == RS_NONE && own->function && own->last_turn == 0)
        *own = (call){own->function, time, rs_import_turn(import)};
    else
        *own = (call){region == RS_NONE ? NULL : import->functions.items[region], time};
}

/* Calls that take no time share their moment, and only the file's order tells which made a link. SimGrid ends the link
 * of an MPI_Wait just after the call. Null if the file has the link apart from any call. */
static call *call_at(const rs_paje_links *links, const rs_half *half)
{
    uint32_t lane = rs_paje_link_lane(links->world, half->lane);
    call *own = lane < links->calls.count ? &links->calls.items[lane] : NULL;
    if (!own || !own->function)
        return NULL;
    return (own->last_turn == 0 ? half->time >= own->changed : half->is_end && half->time == own->changed) ? own : NULL;
}

/* "SENDER_RECEIVER_TAG_NUMBER". The number is of no use, since SimGrid itself pairs by the rest and makes mistakes. */
static bool read_channel(const char *key, rs_half *half)
{
    int64_t parts[4];
    for (size_t part = 0; part < RS_COUNT(parts); part++)
        if ((part > 0 && *key++ != '_') || !rs_scan_integer(&key, &parts[part]))
            return false;
    half->key = (uint64_t)parts[0] * SENDER_STEP + (uint64_t)parts[1] * RECEIVER_STEP + (uint64_t)parts[2];
    half->details[TAG] = parts[2];
    return true;
}

static uint64_t key_if_named(naming way, const rs_half *half)
{
    return half->key + (way == BY_ACTOR ? 0 : half->is_end ? SENDER_STEP : RECEIVER_STEP);
}

static uint64_t without_tag(uint64_t key, const rs_half *half)
{
    return key - (uint64_t)half->details[TAG];
}

/* Under the right naming, each pair of ranks has as many starts as ends. */
static void weigh(rs_paje_links *links, const rs_half *half, bool exchanges)
{
    for (naming way = 0; way < NAMINGS; way++) {
        uint64_t pair = without_tag(exchanges ? key_if_named(way, half) : half->key, half);
        links->balances[(size_t)way * BALANCES + rs_hash_mix(0, pair) % BALANCES] += half->is_end ? -1 : 1;
    }
}

static naming likelier_naming(const rs_paje_links *links)
{
    int64_t unpaired[NAMINGS] = {0};
    for (size_t index = 0; index < (size_t)NAMINGS * BALANCES; index++)
        unpaired[index / BALANCES] += llabs(links->balances[index]);
    return unpaired[BY_RANK] < unpaired[BY_ACTOR] ? BY_RANK : BY_ACTOR;
}

static bool is_named(const call *own, const char *start)
{
    return own && strncmp(own->function->name, start, strlen(start)) == 0;
}

/* With its internals, SimGrid draws a half twice in some calls: once for the call, and once for the work within. */
static bool is_echo(rs_paje_links *links, call *own, const rs_half *half)
{
    /* The call's own halves are the first and the last. */
    if (is_named(own, "MPI_Sendrecv"))
        return half->is_end ? own->ends++ > 0 : own->starts++ == 0;
    if (!(half->is_end ? is_named(own, "MPI_Wait") : is_named(own, "MPI_I")))
        return false;
    uint64_t key = rs_hash_mix(without_tag(half->key, half), half->is_end);
    bool seen = rs_map_find(&links->echoes, key);
    if (seen)
        rs_map_remove(&links->echoes, key);
    else
        rs_map_insert(&links->echoes, key);
    return seen;
}

/* Negative tags are those of collectives and windows. */
static void take_simulated(rs_paje_links *links, call *own, rs_half half)
{
    if (half.details[TAG] < 0 && half.details[TAG] != SIMGRID_ANY_TAG)
        return;
    if (links->internals && is_echo(links, own, &half))
        return;
    bool exchanges = !links->internals && is_named(own, "MPI_Sendrecv");
    weigh(links, &half, exchanges);
    rs_halves_add(exchanges ? &links->exchanges : &links->halves, half);
}

static int64_t detail_of(const char *field, const char *value, const char *label)
{
    int64_t number;
    return rs_scan_integer(&field, &number) || rs_scan_labelled(value, label, &number) ? number : -1;
}

void rs_paje_take_link(rs_paje_links *links, const rs_paje_record *record, rs_time time)
{
    rs_paje_world *world = links->world;
    const char *const *fields = record->fields;
    rs_paje_type type = rs_paje_type_of(world, fields[RS_PAJE_TYPE]);
    const char *value = rs_paje_value_of(world, type, fields[RS_PAJE_VALUE]);
    /* SimGrid draws its platform with links too, and the moves of actors. */
    if (strcmp(value, "topology") == 0 || strcmp(value, "G") == 0 || strcmp(type.name, "MIGRATE_LINK") == 0)
        return;
    /* StarPU's value is the size. */
    const char *size = strncmp(fields[RS_PAJE_KEY], "mpicom_", strlen("mpicom_")) == 0 ? value : fields[RS_PAJE_SIZE];
    rs_half half = {
        .time = time,
        .is_end = record->kind == RS_PAJE_END_LINK,
        .lane = rs_paje_container_of(world, fields[RS_PAJE_LINK_END]),
        .details = {detail_of(size, value, "len="), detail_of(fields[RS_PAJE_TAG], value, "tag=")},
    };
    call *own = call_at(links, &half);
    if (own)
        half.details[TURN] = own->last_turn ? own->last_turn : rs_import_turn(world->import);
    if (links->simgrid && read_channel(fields[RS_PAJE_KEY], &half)) {
        take_simulated(links, own, half);
        return;
    }
    uint64_t scope = rs_hash_mix(type.identity, rs_paje_container_of(world, fields[RS_PAJE_CONTAINER]));
    half.key = rs_hash_word(scope, fields[RS_PAJE_KEY]);
    rs_halves_add(&links->halves, half);
}

static void add_end(rs_import *import, uint32_t lane, const rs_half *half, rs_transfer transfer)
{
    rs_moment_order otherwise = half->is_end ? RS_AT_CLOSE : RS_AT_OPENING;
    transfer.turn = half->details[TURN];
    rs_import_transfer(import, lane, half->time, transfer.turn ? RS_IN_TURN : otherwise,
                       half->is_end ? RS_EVENT_RECEIVE : RS_EVENT_SEND, transfer);
}

/* A link within a process is a message only from a container to itself; others move data between memories. */
static void join(void *context, const rs_half *start, const rs_half *end)
{
    const rs_paje_links *links = context;
    rs_import *import = links->world->import;
    uint32_t sender = start ? rs_paje_link_lane(links->world, start->lane) : 0;
    uint32_t receiver = end ? rs_paje_link_lane(links->world, end->lane) : 0;
    if (sender == RS_NONE || receiver == RS_NONE)
        return;
    if (!start || !end) {
        rs_import_count(import, start ? RS_PROBLEM_UNMATCHED_SENDS : RS_PROBLEM_UNMATCHED_RECEIVES);
        return;
    }
    if (sender != receiver &&
        rs_import_lane_at(import, sender)->process == rs_import_lane_at(import, receiver)->process)
        return;
    rs_transfer transfer = {receiver, (int32_t)RS_MAX(start->details[TAG], end->details[TAG]),
                            RS_MAX(start->details[SIZE], end->details[SIZE]), .pairing = import->transfers + 1};
    add_end(import, sender, start, transfer);
    transfer.peer = sender;
    add_end(import, receiver, end, transfer);
}

/* A receive of any tag has none in its key, and gets a second chance among all that its sender has left over. */
static void join_or_keep(void *context, const rs_half *start, const rs_half *end)
{
    rs_paje_links *links = context;
    if (!links->simgrid || (start && end)) {
        join(links, start, end);
        return;
    }
    rs_half half = start ? *start : *end;
    half.key = without_tag(half.key, &half);
    rs_halves_add(&links->leftovers, half);
}

typedef struct renaming {
    rs_halves *halves;
    naming way;
} renaming;

static void rename_peers(void *context, const rs_half *start, const rs_half *end)
{
    const renaming *self = context;
    const rs_half *both[] = {start, end};
    for (size_t index = 0; index < RS_COUNT(both); index++) {
        if (!both[index])
            continue;
        rs_half half = *both[index];
        half.key = key_if_named(self->way, &half);
        rs_halves_add(self->halves, half);
    }
}

bool rs_paje_finish_links(rs_paje_links *links, bool wanted, rs_error *error)
{
    renaming peers = {&links->halves, likelier_naming(links)};
    wanted &= rs_halves_join(&links->exchanges, RS_HALVES_IN_ORDER, wanted ? rename_peers : NULL, &peers, error);
    wanted &= rs_halves_join(&links->halves, RS_HALVES_IN_ORDER, wanted ? join_or_keep : NULL, links, error);
    wanted &= rs_halves_join(&links->leftovers, RS_HALVES_IN_ORDER, wanted ? join : NULL, links, error);
    RS_ARRAY_RELEASE(links->calls);
    rs_map_release(&links->echoes);
    free(links->balances);
    return wanted;
}
