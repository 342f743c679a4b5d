/* `records_otf2 FOLDER SCENARIO` writes an OTF2 archive of three ranks with the records that small runs of real tracers
 * seldom have. A tick is a second. Ranks 0 and 1 are on the node "north", and rank 2 is on "south". */
#include <otf2/otf2.h>
#include <string.h>

enum { RANKS = 3, CHUNK_BYTES = 1 << 20, LENGTH = 100 };
enum { STREAM = 0, FIRST_THREAD = 1 }; /* locations */
enum { MACHINE, NORTH, SOUTH, DEVICE };
enum { WORLD, REVERSED, BRIDGE, TEAM };
enum { SHARED_WINDOW, DEVICE_WINDOW };

/* clang-format off */
#define REGIONS(X) \
    X(main) X(solve) X(kernel) X(task) X(taskwait) X(barrier) X(pread) X(pwrite) X(aio_read) X(bookkeeping) \
    X(ncclDevKernel_AllReduce) X(MPI_Win_create) X(MPI_Win_fence) X(MPI_Put) X(MPI_Get) X(MPI_Accumulate) \
    X(MPI_Iallreduce) X(MPI_Wait) X(MPI_Send) X(MPI_Recv) X(MPI_Bcast)
/* clang-format on */

enum {
#define X(name) IN_##name,
    REGIONS(X)
#undef X
};

enum { MAIN, SOLVE, SOLVE_LATER_LINE, KERNEL, SEND, CIRCLE };

static const struct {
    OTF2_RegionRef region;
    OTF2_CallingContextRef parent;
} contexts[] = {
    [MAIN] = {IN_main, OTF2_UNDEFINED_CALLING_CONTEXT},
    [SOLVE] = {IN_solve, MAIN},
    [SOLVE_LATER_LINE] = {IN_solve, MAIN},
    [KERNEL] = {IN_kernel, SOLVE_LATER_LINE},
    [SEND] = {IN_MPI_Send, SOLVE},
    [CIRCLE] = {IN_kernel, CIRCLE},
};

/* The records in the block stand in a visit, and may use `now`, which is its start. */
#define VISIT(name, from, to)                                                                     \
    for (uint64_t now = (from), open = !OTF2_EvtWriter_Enter(writer, NULL, now, IN_##name); open; \
         open = 0, OTF2_EvtWriter_Leave(writer, NULL, to, IN_##name))

static void visit(OTF2_EvtWriter *writer, OTF2_RegionRef region, uint64_t from, uint64_t to)
{
    OTF2_EvtWriter_Enter(writer, NULL, from, region);
    OTF2_EvtWriter_Leave(writer, NULL, to, region);
}

/* Rank 0 has only samples, rank 1 has them among instrumented contexts, and rank 2 has a context that is damaged. */
static void write_contexts(OTF2_EvtWriter *writer, uint32_t rank)
{
    if (rank == 0) {
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 0, SOLVE, 3, 0);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 1, KERNEL, 2, 0);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 2, KERNEL, 0, 0);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 3, KERNEL, 2, 0);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 5, SOLVE, 1, 0);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 6, MAIN, 1, 0);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 10, MAIN, 1, 0);
    } else if (rank == 1) {
        OTF2_EvtWriter_CallingContextEnter(writer, NULL, 0, MAIN, 2);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 1, KERNEL, 4, 0);
        OTF2_EvtWriter_CallingContextEnter(writer, NULL, 2, SEND, 2);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 3, MAIN, 1, 0);
        OTF2_EvtWriter_CallingContextLeave(writer, NULL, 4, SEND);
        OTF2_EvtWriter_CallingContextEnter(writer, NULL, 5, SEND, 2);
        OTF2_EvtWriter_CallingContextLeave(writer, NULL, 6, SEND);
        OTF2_EvtWriter_CallingContextSample(writer, NULL, 7, MAIN, 1, 0);
        OTF2_EvtWriter_CallingContextLeave(writer, NULL, 10, MAIN);
    } else {
        OTF2_EvtWriter_CallingContextEnter(writer, NULL, 0, CIRCLE, 2);
    }
}

/* The library deprecates writing the older records, but archives have them. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

static void switch_task(OTF2_EvtWriter *writer, uint32_t rank, uint64_t time, uint32_t generation, uint32_t completed)
{
    if (rank == 2) {
        if (completed)
            OTF2_EvtWriter_OmpTaskComplete(writer, NULL, time, completed);
        OTF2_EvtWriter_OmpTaskSwitch(writer, NULL, time, generation);
        return;
    }
    if (completed)
        OTF2_EvtWriter_ThreadTaskComplete(writer, NULL, time, TEAM, 0, completed);
    OTF2_EvtWriter_ThreadTaskSwitch(writer, NULL, time, TEAM, 0, generation);
}

/* On rank 0 a task waits for its child. On the others it yields from 3 to 6 s, and rank 2 has the older records. */
static void write_tasks(OTF2_EvtWriter *writer, uint32_t rank)
{
    if (rank < 2)
        OTF2_EvtWriter_ThreadTeamBegin(writer, NULL, 0, TEAM);
    OTF2_EvtWriter_Enter(writer, NULL, 0, IN_barrier);
    switch_task(writer, rank, 1, 1, 0);
    OTF2_EvtWriter_Enter(writer, NULL, 1, IN_task);
    OTF2_EvtWriter_Enter(writer, NULL, 2, IN_taskwait);
    if (rank > 0)
        switch_task(writer, rank, 3, 0, 0);
    switch_task(writer, rank, 4, 2, 0);
    visit(writer, IN_kernel, 4, 6);
    switch_task(writer, rank, 6, 1, 2);
    OTF2_EvtWriter_Leave(writer, NULL, 7, IN_taskwait);
    OTF2_EvtWriter_Leave(writer, NULL, 8, IN_task);
    switch_task(writer, rank, 8, 0, 1);
    OTF2_EvtWriter_Leave(writer, NULL, 10, IN_barrier);
    if (rank < 2)
        OTF2_EvtWriter_ThreadTeamEnd(writer, NULL, 10, TEAM);
}

static void end_window_collective(OTF2_EvtWriter *writer, uint64_t time, OTF2_CollectiveOp operation)
{
    OTF2_EvtWriter_RmaCollectiveEnd(writer, NULL, time, operation, OTF2_RMA_SYNC_LEVEL_PROCESS, SHARED_WINDOW,
                                    OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
}

/* The window's communicator has the ranks in falling order. Rank 2 reaches the first fence 3 s after the others, and
 * the second fence has records of both kinds. */
static void write_windows(OTF2_EvtWriter *writer, uint32_t rank)
{
    VISIT(MPI_Win_create, 0, 1) end_window_collective(writer, now, OTF2_COLLECTIVE_OP_CREATE_HANDLE);
    if (rank == 0) {
        VISIT(MPI_Put, 1, 2) OTF2_EvtWriter_RmaPut(writer, NULL, now, SHARED_WINDOW, 0, 32, 1);
        VISIT(MPI_Get, 2, 3) OTF2_EvtWriter_RmaGet(writer, NULL, now, SHARED_WINDOW, 1, 16, 2);
        VISIT(MPI_Accumulate, 3, 4)
        OTF2_EvtWriter_RmaAtomic(writer, NULL, now, SHARED_WINDOW, 0, OTF2_RMA_ATOMIC_TYPE_ACCUMULATE, 8, 0, 3);
    }
    if (rank == 1)
        VISIT(kernel, 1, 2) OTF2_EvtWriter_RmaPut(writer, NULL, now, DEVICE_WINDOW, 5, 64, 1);
    VISIT(MPI_Win_fence, rank == 2 ? 8 : 5, 9) end_window_collective(writer, now, OTF2_COLLECTIVE_OP_BARRIER);
    VISIT(MPI_Win_fence, 10, 11)
    {
        end_window_collective(writer, now, OTF2_COLLECTIVE_OP_BARRIER);
        OTF2_EvtWriter_MpiCollectiveEnd(writer, NULL, now, OTF2_COLLECTIVE_OP_BARRIER, REVERSED,
                                        OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
    }
}

/* A short read, a write, a write that fails, and a nonblocking read. */
static void write_files(OTF2_EvtWriter *writer, uint32_t rank)
{
    static const struct {
        OTF2_RegionRef region;
        OTF2_IoOperationMode mode;
        uint64_t result;
    } operations[] = {{IN_pread, OTF2_IO_OPERATION_MODE_READ, 60},
                      {IN_pwrite, OTF2_IO_OPERATION_MODE_WRITE, 100},
                      {IN_pwrite, OTF2_IO_OPERATION_MODE_WRITE, OTF2_UNDEFINED_UINT64}};
    for (uint64_t time = 0; time < sizeof operations / sizeof *operations; time++) {
        OTF2_EvtWriter_Enter(writer, NULL, time, operations[time].region);
        OTF2_EvtWriter_IoOperationBegin(writer, NULL, time, 0, operations[time].mode, 0, 100, 1);
        OTF2_EvtWriter_IoOperationComplete(writer, NULL, time + 1, 0, operations[time].result, 1);
        OTF2_EvtWriter_Leave(writer, NULL, time + 1, operations[time].region);
    }
    VISIT(aio_read, 4, 5)
    OTF2_EvtWriter_IoOperationBegin(writer, NULL, now, 0, OTF2_IO_OPERATION_MODE_READ,
                                    OTF2_IO_OPERATION_FLAG_NON_BLOCKING, 7, 2);
    OTF2_EvtWriter_IoOperationComplete(writer, NULL, 6, 0, 7, 2);
}

/* Rank 2 starts a nonblocking collective 4 s after the others began to wait for it. Then rank 0, alone on its side of
 * the bridge, sends to the second of the other side, and broadcasts 2 s late. */
static void write_communication(OTF2_EvtWriter *writer, uint32_t rank)
{
    uint64_t start = rank == 2 ? 5 : 0;
    VISIT(MPI_Iallreduce, start, start + 1) OTF2_EvtWriter_NonBlockingCollectiveRequest(writer, NULL, now, 9);
    VISIT(MPI_Wait, start + 1, 7)
    OTF2_EvtWriter_NonBlockingCollectiveComplete(writer, NULL, 7, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD,
                                                 OTF2_COLLECTIVE_ROOT_NONE, 8, 8, 9);
    if (rank == 0)
        VISIT(MPI_Send, 10, 11) OTF2_EvtWriter_MpiSend(writer, NULL, now, 1, BRIDGE, 4, 40);
    if (rank == 2)
        VISIT(MPI_Recv, 10, 12) OTF2_EvtWriter_MpiRecv(writer, NULL, 12, 0, BRIDGE, 4, 40);
    VISIT(MPI_Bcast, rank == 0 ? 22 : 20, 23)
    OTF2_EvtWriter_MpiCollectiveEnd(writer, NULL, 23, OTF2_COLLECTIVE_OP_BCAST, BRIDGE,
                                    rank == 0 ? OTF2_COLLECTIVE_ROOT_SELF : 0, rank == 0 ? 16 : 0, 0);
}

static void write_overhead(OTF2_EvtWriter *writer, uint32_t rank)
{
    visit(writer, IN_solve, 0, 6);
    visit(writer, IN_bookkeeping, 6, 10);
}

static const struct {
    const char *name;
    void (*write)(OTF2_EvtWriter *writer, uint32_t rank);
} scenarios[] = {{"contexts", write_contexts}, {"tasks", write_tasks},     {"windows", write_windows},
                 {"files", write_files},       {"device", write_overhead}, {"communication", write_communication},
                 {"exported", write_overhead}};

static OTF2_StringRef text(OTF2_GlobalDefWriter *writer, const char *content)
{
    static OTF2_StringRef count;
    OTF2_GlobalDefWriter_WriteString(writer, count, content);
    return count++;
}

static void define_places(OTF2_GlobalDefWriter *writer, OTF2_StringRef blank, bool has_device)
{
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, MACHINE, blank, blank, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, NORTH, text(writer, "north"), blank, MACHINE);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, SOUTH, text(writer, "south"), blank, MACHINE);
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, DEVICE, text(writer, "device"), blank, SOUTH);
    for (uint32_t rank = 0; rank < RANKS; rank++) {
        OTF2_GlobalDefWriter_WriteLocationGroup(writer, rank, blank, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                rank < 2 ? NORTH : SOUTH, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(writer, FIRST_THREAD + rank, blank, OTF2_LOCATION_TYPE_CPU_THREAD, 1, rank);
    }
    if (!has_device)
        return;
    OTF2_GlobalDefWriter_WriteLocationGroup(writer, RANKS, blank, OTF2_LOCATION_GROUP_TYPE_ACCELERATOR, DEVICE,
                                            OTF2_UNDEFINED_LOCATION_GROUP);
    OTF2_GlobalDefWriter_WriteLocation(writer, STREAM, text(writer, "stream"), OTF2_LOCATION_TYPE_ACCELERATOR_STREAM, 1,
                                       RANKS);
}

static void define_code(OTF2_GlobalDefWriter *writer, OTF2_StringRef blank)
{
#define X(name) #name,
    static const char *const names[] = {REGIONS(X)};
#undef X
    for (uint32_t region = 0; region < sizeof names / sizeof *names; region++)
        OTF2_GlobalDefWriter_WriteRegion(
            writer, region, text(writer, names[region]), blank, blank, OTF2_REGION_ROLE_FUNCTION,
            region == IN_bookkeeping ? OTF2_PARADIGM_MEASUREMENT_SYSTEM : OTF2_PARADIGM_USER, 0, blank, 0, 0);
    for (uint32_t id = 0; id < sizeof contexts / sizeof *contexts; id++)
        OTF2_GlobalDefWriter_WriteCallingContext(writer, id, contexts[id].region, OTF2_UNDEFINED_SOURCE_CODE_LOCATION,
                                                 contexts[id].parent);
}

static void define_communicators(OTF2_GlobalDefWriter *writer, OTF2_StringRef blank)
{
    enum { THREADS, RISING, FALLING, FIRST, OTHERS, OPENMP, GROUPS };
    static const struct {
        uint32_t count;
        uint64_t members[RANKS];
    } groups[GROUPS] = {{3, {1, 2, 3}}, {3, {0, 1, 2}}, {3, {2, 1, 0}}, {1, {0}}, {2, {1, 2}}, {1, {0}}};
    for (uint32_t id = 0; id < GROUPS; id++)
        OTF2_GlobalDefWriter_WriteGroup(
            writer, id, blank, id == THREADS ? OTF2_GROUP_TYPE_COMM_LOCATIONS : OTF2_GROUP_TYPE_COMM_GROUP,
            id == OPENMP ? OTF2_PARADIGM_OPENMP : OTF2_PARADIGM_MPI, 0, groups[id].count, groups[id].members);
    OTF2_GlobalDefWriter_WriteComm(writer, WORLD, text(writer, "world"), RISING, OTF2_UNDEFINED_COMM, 0);
    OTF2_GlobalDefWriter_WriteComm(writer, REVERSED, text(writer, "reversed"), FALLING, WORLD, 0);
    OTF2_GlobalDefWriter_WriteInterComm(writer, BRIDGE, text(writer, "bridge"), FIRST, OTHERS, WORLD, 0);
    OTF2_GlobalDefWriter_WriteComm(writer, TEAM, blank, OPENMP, OTF2_UNDEFINED_COMM, 0);
    OTF2_GlobalDefWriter_WriteRmaWin(writer, SHARED_WINDOW, blank, REVERSED, 0);
    OTF2_GlobalDefWriter_WriteRmaWin(writer, DEVICE_WINDOW, blank, TEAM, 0);
}

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool final)
{
    return OTF2_FLUSH;
}

int main(int argc, char **argv)
{
    static const OTF2_FlushCallbacks flushing = {always_flush};
    size_t count = sizeof scenarios / sizeof *scenarios;
    size_t chosen = 0;
    while (argc == 3 && chosen < count && strcmp(scenarios[chosen].name, argv[2]) != 0)
        chosen++;
    if (argc != 3 || chosen == count)
        return 2;
    OTF2_Archive *archive = OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, CHUNK_BYTES, CHUNK_BYTES,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    if (strcmp(argv[2], "exported") == 0)
        OTF2_Archive_SetProperty(archive, "RANKSCAPE::FACTS", "simulated", false);
    OTF2_Archive_OpenEvtFiles(archive);
    for (uint32_t rank = 0; rank < RANKS; rank++)
        scenarios[chosen].write(OTF2_Archive_GetEvtWriter(archive, FIRST_THREAD + rank), rank);
    bool has_device = strcmp(argv[2], "device") == 0;
    if (has_device)
        visit(OTF2_Archive_GetEvtWriter(archive, STREAM), IN_ncclDevKernel_AllReduce, 2, 5);
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_StringRef blank = text(writer, "");
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1, 0, LENGTH, OTF2_UNDEFINED_TIMESTAMP);
    define_places(writer, blank, has_device);
    define_code(writer, blank);
    define_communicators(writer, blank);
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
