/* Scenarios for two ranks, of windows and files. */
#include <stddef.h>

#include "tests/capture/scenario.h"

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

/* The window's ranks are those of the world in reverse, and rank 1 comes 100 ms late to a fence. */
static void one_sided(int rank)
{
    MPI_Comm reversed;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    int other = rank;
    long *shared;
    long own[4] = {7, 7, 7, 7};
    long old;
    MPI_Win win;
    MPI_Win_allocate(8 * sizeof(long), sizeof(long), MPI_INFO_NULL, reversed, &shared, &win);
    shared[4] = 0;
    MPI_Win_fence(0, win);
    MPI_Put(own, 4, MPI_LONG, other, 0, 4, MPI_LONG, win);
    MPI_Put(own, 4, MPI_LONG, MPI_PROC_NULL, 0, 4, MPI_LONG, win);
    nap(rank * 100 * 1000);
    MPI_Win_fence(0, win);
    CHECK(shared[3] == 7);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);

    MPI_Request request;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, other, 0, win);
    MPI_Rget(own, 2, MPI_LONG, other, 0, 2, MPI_LONG, win, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Fetch_and_op(own, &old, MPI_LONG, other, 4, MPI_SUM, win);
    MPI_Win_flush(other, win);
    MPI_Get_accumulate(NULL, 0, MPI_DATATYPE_NULL, &old, 1, MPI_LONG, other, 4, 1, MPI_LONG, MPI_NO_OP, win);
    MPI_Fetch_and_op(NULL, own, MPI_LONG, other, 4, MPI_NO_OP, win);
    MPI_Win_unlock(other, win);
    CHECK(old == 7);
    MPI_Win_free(&win);
}

static void files(int rank)
{
    MPI_File file;
    MPI_Request request;
    char incoming[ROOM] = "";
    CHECK(MPI_File_open(WORLD, "absent/data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) != MPI_SUCCESS);
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, (MPI_Offset)100 * rank, outgoing, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_File_iread_at(file, 0, incoming, 8, MPI_BYTE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(MPI_File_write(file, outgoing, -1, MPI_BYTE, MPI_STATUS_IGNORE) != MPI_SUCCESS);
    MPI_File_read_at_all_begin(file, 100, incoming, 5, MPI_SHORT);
    MPI_File_read_at_all_end(file, incoming, MPI_STATUS_IGNORE);
    CHECK(incoming[0] == outgoing[0]);
    /* Both reach past the end. */
    MPI_Status status;
    MPI_File_read_at(file, 170, incoming, 100, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_seek(file, 188, MPI_SEEK_SET);
    MPI_File_read(file, incoming, 10, MPI_INT, &status);
    MPI_File_close(&file);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

const scenario storage_scenarios[] = {{"one-sided", one_sided}, {"files", files}, {0}};
