#include "capture/communicators.h"

#include <stdlib.h>

/* How often one set of members has founded a communicator. */
typedef struct founding {
    rs_handle handle;
    uint64_t count;
} founding;

enum { WORLD_IDENTITY, SELF_PARENT };

/* It never changes and never ends, so the commonest lookup needs no table and no lock. */
static rs_communicator world = {.identity = WORLD_IDENTITY};
static rs_handles communicators;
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

static rs_communicator *hold(MPI_Comm comm)
{
    if (comm == MPI_COMM_WORLD)
        return &world;
    rs_process_lock();
    rs_communicator *communicator = rs_handles_find(&communicators, RS_HANDLE_KEY(comm), NULL);
    rs_communicator_share(communicator);
    rs_process_unlock();
    return communicator;
}

rs_communicator *rs_communicator_hold(rs_thread *thread, MPI_Comm comm)
{
    rs_communicator *communicator = hold(comm);
    if (!communicator && comm != MPI_COMM_NULL)
        rs_stream_problem(&thread->stream, "undefined_references");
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
    rs_process_lock();
    bool last = --communicator->holders == 0;
    rs_process_unlock();
    if (!last)
        return;
    rs_members_release(&communicator->local);
    rs_members_release(&communicator->remote);
    free(communicator);
}

void rs_communicator_forget(MPI_Comm comm)
{
    rs_process_lock();
    rs_communicator *communicator = rs_handles_find(&communicators, RS_HANDLE_KEY(comm), NULL);
    if (communicator)
        rs_handles_remove(&communicators, &communicator->handle);
    rs_process_unlock();
    rs_communicator_drop(communicator);
}

/* A new communicator with the groups of `model`, and no identity yet; or null. */
static rs_communicator *describe(rs_thread *thread, MPI_Comm model)
{
    rs_communicator *communicator = rs_thread_allocate(thread, NULL, sizeof *communicator);
    if (!communicator)
        return NULL;
    int rank;
    int inter;
    MPI_Group group;
    rs_library.Comm_rank(model, &rank);
    rs_library.Comm_test_inter(model, &inter);
    rs_library.Comm_group(model, &group);
    *communicator = (rs_communicator){.holders = 1, .rank = (uint32_t)rank};
    bool known = rs_members_read(&communicator->local, thread, group);
    if (known && inter) {
        rs_library.Comm_remote_group(model, &group);
        known = rs_members_read(&communicator->remote, thread, group);
    }
    if (known)
        return communicator;
    rs_communicator_drop(communicator);
    return NULL;
}

static void publish(rs_thread *thread, rs_communicator *communicator, MPI_Comm comm)
{
    /* The handle's last owner may have been freed unseen, from a callback. */
    rs_communicator_forget(comm);
    if (communicator->local.count + communicator->remote.count > 1)
        rs_stream_member(&thread->stream, communicator->identity);
    communicator->handle.key = RS_HANDLE_KEY(comm);
    rs_process_lock();
    bool added = rs_handles_add(&communicators, thread, &communicator->handle);
    rs_process_unlock();
    if (!added)
        rs_communicator_drop(communicator);
}

/* The children of one call are disjoint, so their leaders tell them apart. */
static void add_child(rs_thread *thread, uint64_t parent, uint64_t order, MPI_Comm child, MPI_Comm model)
{
    rs_communicator *communicator = describe(thread, model);
    if (!communicator)
        return;
    uint32_t local_leader = rs_members_rank(&communicator->local, 0);
    uint32_t remote_leader = rs_members_rank(&communicator->remote, 0);
    communicator->identity = identity_of(parent, order, RS_MIN(local_leader, remote_leader));
    publish(thread, communicator, child);
}

void rs_communicators_start(rs_thread *thread)
{
    int rank;
    rs_library.Comm_rank(MPI_COMM_WORLD, &rank);
    rs_library.Comm_size(MPI_COMM_WORLD, &world.local.count);
    world.rank = (uint32_t)rank;
    world.local.stride = 1;
    add_child(thread, SELF_PARENT, 0, MPI_COMM_SELF, MPI_COMM_SELF);
}

/* MPI forbids two collectives on one communicator at once, so the count needs no lock. */
void rs_communicator_derive(rs_thread *thread, MPI_Comm parent, MPI_Comm child, MPI_Comm model)
{
    rs_communicator *origin = hold(parent);
    if (!origin)
        return;
    origin->children++;
    if (child != MPI_COMM_NULL)
        add_child(thread, origin->identity, origin->children, child, model);
    rs_communicator_drop(origin);
}

void rs_communicator_declare_grid(rs_thread *thread, MPI_Comm comm, int dimensions, const int *sizes,
                                  const int *periodic)
{
    rs_communicator *communicator = dimensions >= 1 && dimensions <= RS_GRID_DIMENSIONS ? hold(comm) : NULL;
    if (!communicator)
        return;
    rs_grid_shape shape = {.dimensions = (uint32_t)dimensions};
    for (int dimension = 0; dimension < dimensions; dimension++) {
        shape.sizes[dimension] = (uint32_t)sizes[dimension];
        shape.periodic |= periodic[dimension] ? 1U << dimension : 0;
    }
    rs_stream_grid(&thread->stream, communicator->identity, communicator->rank, &shape);
    rs_communicator_drop(communicator);
}

static uint64_t count_founding(rs_thread *thread, uint64_t key)
{
    rs_process_lock();
    founding *entry = rs_handles_find(&foundings, key, NULL);
    if (!entry && (entry = rs_thread_allocate(thread, NULL, sizeof *entry))) {
        *entry = (founding){.handle.key = key};
        if (!rs_handles_add(&foundings, thread, &entry->handle)) {
            free(entry);
            entry = NULL;
        }
    }
    uint64_t count = entry ? ++entry->count : 0;
    rs_process_unlock();
    return count;
}

void rs_communicator_found(rs_thread *thread, MPI_Comm comm, int tag)
{
    rs_communicator *communicator = comm == MPI_COMM_NULL ? NULL : describe(thread, comm);
    if (!communicator)
        return;
    /* A sum is the same from both sides of an intercommunicator. */
    uint64_t members = rs_members_hash(&communicator->local) + rs_members_hash(&communicator->remote);
    uint64_t key = identity_of(members, (uint64_t)tag, 0);
    communicator->identity = identity_of(key, count_founding(thread, key), 0);
    publish(thread, communicator, comm);
}
