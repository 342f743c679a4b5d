#include "capture/mpi/communicators.h"

#include <stdlib.h>

/* How often one set of members has founded a communicator. */
typedef struct founding {
    rs_handle handle;
    uint64_t count;
} founding;

enum { WORLD_IDENTITY, SELF_PARENT };

/* It never changes and never ends, so the commonest lookup needs no table and no lock. */
static rs_communicator world = {.identity = WORLD_IDENTITY};
static rs_handles tables[RS_SCOPE_KINDS];
static rs_handles foundings;

/* Every bit of the result depends on every bit of the value, so that small numbers in different places cannot cancel.
 */
static uint64_t scramble(uint64_t value)
{
    enum { ROUNDS = 3 };
    for (int round = 0; round < ROUNDS; round++)
        value = (value ^ value >> 31) * UINT64_C(0xd6e8feb86659fd93) + 1;
    return value;
}

static uint64_t identity_of(uint64_t parent, uint64_t order, uint64_t leader)
{
    return scramble(scramble(scramble(parent) + order) + leader);
}

static bool is_communicator(rs_scope scope, MPI_Comm comm)
{
    return scope.kind == RS_COMMUNICATORS && scope.key == RS_HANDLE_KEY(comm);
}

static rs_communicator *hold(rs_scope scope)
{
    if (is_communicator(scope, MPI_COMM_WORLD))
        return &world;
    rs_library_lock();
    rs_communicator *communicator = rs_handles_find(&tables[scope.kind], scope.key, NULL);
    rs_communicator_share(communicator);
    rs_library_unlock();
    return communicator;
}

rs_communicator *rs_communicator_hold(rs_caller *caller, rs_scope scope)
{
    rs_communicator *communicator = hold(scope);
    if (!communicator && scope.kind == RS_COMMUNICATORS && !is_communicator(scope, MPI_COMM_NULL))
        rs_pen_problem(&caller->pen, "undefined_references");
    return communicator;
}

void rs_communicator_share(rs_communicator *communicator)
{
    if (communicator && communicator != &world)
        communicator->holders++;
}

void rs_communicator_drop(rs_communicator *communicator)
{
    if (!communicator || communicator == &world)
        return;
    rs_library_lock();
    bool last = --communicator->holders == 0;
    rs_library_unlock();
    if (!last)
        return;
    rs_members_release(&communicator->local);
    rs_members_release(&communicator->remote);
    for (size_t side = 0; side < RS_EPOCH_SIDES; side++)
        rs_members_release(&communicator->partners[side]);
    free(communicator);
}

void rs_communicator_forget(rs_scope scope)
{
    rs_library_lock();
    rs_communicator *communicator = rs_handles_find(&tables[scope.kind], scope.key, NULL);
    if (communicator)
        rs_handles_remove(&tables[scope.kind], &communicator->handle);
    rs_library_unlock();
    rs_communicator_drop(communicator);
}

rs_communicator *rs_communicator_begin_freeing(const MPI_Comm *comm)
{
    return comm ? hold(RS_SCOPE(COMMUNICATORS, *comm)) : NULL;
}

/* Another thread may have been given the handle by now, and then has put its own communicator in this one's place. */
void rs_communicator_end_freeing(rs_communicator *communicator, bool freed)
{
    rs_handles *table = &tables[RS_COMMUNICATORS];
    rs_library_lock();
    if (communicator && freed && rs_handles_find(table, communicator->handle.key, NULL) == communicator) {
        rs_handles_remove(table, &communicator->handle);
        communicator->holders--;
    }
    rs_library_unlock();
    rs_communicator_drop(communicator);
}

/* A new communicator with the groups of `model`, and no identity yet; or null. */
static rs_communicator *describe(rs_caller *caller, MPI_Comm model)
{
    rs_communicator *communicator = rs_caller_allocate(caller, NULL, sizeof *communicator);
    if (!communicator)
        return NULL;
    int rank;
    int inter;
    MPI_Group group;
    rs_library.Comm_rank(model, &rank);
    rs_library.Comm_test_inter(model, &inter);
    rs_library.Comm_group(model, &group);
    *communicator = (rs_communicator){.holders = 1, .rank = (uint32_t)rank};
    bool known = rs_members_read(&communicator->local, caller, group);
    rs_library.Group_free(&group);
    if (known && inter) {
        rs_library.Comm_remote_group(model, &group);
        known = rs_members_read(&communicator->remote, caller, group);
        rs_library.Group_free(&group);
    }
    if (known)
        return communicator;
    rs_communicator_drop(communicator);
    return NULL;
}

static void enrol(rs_caller *caller, const rs_communicator *members, uint64_t identity)
{
    if (members->local.count + members->remote.count > 1 && !caller->pen.final)
        RS_PEN_WRITE(&caller->pen, rs_log_encode_member, caller->pen.now, identity);
}

static void publish(rs_caller *caller, rs_communicator *communicator, rs_scope scope)
{
    /* The handle's last owner may have been freed unseen, or by a thread that has yet to say so. */
    rs_communicator_forget(scope);
    enrol(caller, communicator, communicator->identity);
    communicator->handle.key = scope.key;
    rs_library_lock();
    bool added = rs_handles_add(&tables[scope.kind], caller, &communicator->handle);
    rs_library_unlock();
    if (!added)
        rs_communicator_drop(communicator);
}

/* The children of one call are disjoint, so their leaders tell them apart. */
static void add_child(rs_caller *caller, uint64_t parent, uint64_t order, rs_scope child, MPI_Comm model)
{
    rs_communicator *communicator = describe(caller, model);
    if (!communicator)
        return;
    uint32_t local_leader = rs_members_rank(&communicator->local, 0);
    uint32_t remote_leader = rs_members_rank(&communicator->remote, 0);
    communicator->identity = identity_of(parent, order, RS_MIN(local_leader, remote_leader));
    publish(caller, communicator, child);
}

void rs_communicators_start(const rs_world *ranks)
{
    world.rank = ranks->rank;
    world.local = (rs_members){.count = (int)ranks->size, .stride = 1};
}

void rs_communicators_meet_self(rs_caller *caller)
{
    add_child(caller, SELF_PARENT, 0, RS_SCOPE(COMMUNICATORS, MPI_COMM_SELF), MPI_COMM_SELF);
}

uint64_t rs_communicator_branch(rs_caller *caller, rs_communicator *communicator)
{
    uint64_t identity = identity_of(communicator->identity, ++communicator->children, RS_NONE);
    enrol(caller, communicator, identity);
    return identity;
}

/* MPI forbids two collectives on one communicator at once, so the count needs no lock. */
void rs_communicator_derive(rs_caller *caller, MPI_Comm parent, rs_scope child, MPI_Comm model)
{
    rs_communicator *origin = hold(RS_SCOPE(COMMUNICATORS, parent));
    if (!origin)
        return;
    origin->children++;
    if (model != MPI_COMM_NULL)
        add_child(caller, origin->identity, origin->children, child, model);
    rs_communicator_drop(origin);
}

void rs_communicator_declare_grid(rs_caller *caller, MPI_Comm comm, int dimensions, const int *sizes,
                                  const int *periodic)
{
    rs_communicator *communicator =
        dimensions >= 1 && dimensions <= RS_GRID_DIMENSIONS ? hold(RS_SCOPE(COMMUNICATORS, comm)) : NULL;
    if (!communicator)
        return;
    rs_grid_shape shape = {.dimensions = (uint32_t)dimensions};
    for (int dimension = 0; dimension < dimensions; dimension++) {
        shape.sizes[dimension] = (uint32_t)sizes[dimension];
        shape.periodic |= periodic[dimension] ? 1U << dimension : 0;
    }
    if (!caller->pen.final)
        RS_PEN_WRITE(&caller->pen, rs_log_encode_grid, caller->pen.now, communicator->identity, communicator->rank,
                     &shape);
    rs_communicator_drop(communicator);
}

void rs_communicator_name(rs_caller *caller, MPI_Comm comm, const char *name)
{
    rs_communicator *communicator = hold(RS_SCOPE(COMMUNICATORS, comm));
    if (communicator && communicator != &world && *name)
        caller->pen.services->name_communicator(communicator->identity, name);
    rs_communicator_drop(communicator);
}

static uint64_t count_founding(rs_caller *caller, uint64_t key)
{
    rs_library_lock();
    founding *entry = rs_handles_find(&foundings, key, NULL);
    if (!entry && (entry = rs_caller_allocate(caller, NULL, sizeof *entry))) {
        *entry = (founding){.handle.key = key};
        if (!rs_handles_add(&foundings, caller, &entry->handle)) {
            free(entry);
            entry = NULL;
        }
    }
    uint64_t count = entry ? ++entry->count : 0;
    rs_library_unlock();
    return count;
}

void rs_communicator_found(rs_caller *caller, MPI_Comm comm, uint64_t tag)
{
    rs_communicator *communicator = comm == MPI_COMM_NULL ? NULL : describe(caller, comm);
    if (!communicator)
        return;
    /* A sum is the same from both sides of an intercommunicator. */
    uint64_t members = rs_members_hash(&communicator->local) + rs_members_hash(&communicator->remote);
    uint64_t key = identity_of(members, tag, 0);
    communicator->identity = identity_of(key, count_founding(caller, key), 0);
    publish(caller, communicator, RS_SCOPE(COMMUNICATORS, comm));
}
