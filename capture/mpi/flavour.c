/* What the library for one MPI exports. */
#include "capture/mpi/clocks.h"
#include "capture/mpi/communicators.h"
#include "capture/mpi/recorders.h"

static_assert(sizeof(MPI_Status) <= sizeof((rs_caller){0}.scratch.status), "a caller has room for a status");

static bool started;

static bool find_world(const MPI_Session *session, rs_world *world)
{
    if (session)
        return rs_library.Group_from_session_pset &&
               rs_library.Group_from_session_pset(*session, "mpi://WORLD", &rs_library.world) == MPI_SUCCESS;
    MPI_Comm parent;
    rs_library.Comm_get_parent(&parent);
    world->spawned = parent != MPI_COMM_NULL;
    return rs_library.Comm_group(MPI_COMM_WORLD, &rs_library.world) == MPI_SUCCESS;
}

static bool start(const void *session, rs_world *world)
{
    started = find_world(session, world);
    if (!started)
        return false;
    int rank;
    int size;
    rs_library.Group_rank(rs_library.world, &rank);
    rs_library.Group_size(rs_library.world, &size);
    world->rank = (uint32_t)rank;
    world->size = (uint32_t)size;
    rs_communicators_start(world);

    /* Any thread may begin a session of its own. */
    int level = MPI_THREAD_MULTIPLE;
    if (!session)
        rs_library.Query_thread(&level);
    rs_library.threaded = level == MPI_THREAD_MULTIPLE;
    return true;
}

static void stop(void)
{
    if (started)
        rs_library.Group_free(&rs_library.world);
    started = false;
    rs_library.stopped = true;
}

RS_EXPORT extern const rs_flavour rankscape_flavour;

const rs_flavour rankscape_flavour = {
    .bind = rs_library_bind,
    .start = start,
    .meet_world = rs_communicators_meet_self,
    .stop = stop,
    .compare_clocks = rs_clocks_compare,
    .recorders = rs_recorders,
};
