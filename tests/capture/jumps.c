/* An error handler that jumps out of MPI, as one that throws does in C++. Work goes on at every depth of the stack. */
#include <mpi.h>
#include <setjmp.h>

static jmp_buf safety;
static int rank;

static void jump(MPI_Comm *comm, int *code, ...)
{
    longjmp(safety, 1);
}

__attribute__((noinline)) static void send_from(int depth, int peer)
{
    volatile char room[4096] = "";
    if (depth > 0)
        send_from(depth - 1, peer);
    else
        MPI_Sendrecv_replace(&(int){0}, 1, MPI_INT, peer, 1, peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    room[0] = room[1];
}

static void fail_from(int depth)
{
    if (setjmp(safety) == 0)
        send_from(depth, 99);
}

int main(int argc, char **argv)
{
    MPI_Errhandler handler;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_errhandler(jump, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    for (int depth = 0; depth <= 4; depth += 2) {
        fail_from(2);
        send_from(depth, 1 - rank);
    }
    fail_from(2);
    return MPI_Finalize();
}
