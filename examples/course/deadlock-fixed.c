/* The ranks trade in pairs. Each day all learn everybody's price, and then partners swap their goods: the cheaper one
 * sends first. This program may never end: stop it with Ctrl-C. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { DAYS = 24, MOST_RANKS = 1024 };

static int price_of(int rank, int ranks, int day)
{
    int rise = rank == ranks / 4 * 2 ? 5 : 2;
    return rank % 2 == 0 ? 20 + rise * day : 100;
}

static long swap(long goods, int rank, int partner, const int *prices)
{
    long received;
    if (prices[rank] < prices[partner] || (prices[rank] == prices[partner] && rank < partner)) {
        MPI_Send(&goods, 1, MPI_LONG, partner, 0, MPI_COMM_WORLD);
        MPI_Recv(&received, 1, MPI_LONG, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(&received, 1, MPI_LONG, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&goods, 1, MPI_LONG, partner, 0, MPI_COMM_WORLD);
    }
    return received;
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int partner = rank % 2 == 0 ? rank + 1 : rank - 1;
    if (ranks > MOST_RANKS)
        MPI_Abort(MPI_COMM_WORLD, 1);

    long goods = rank;
    for (int day = 0; day < DAYS; day++) {
        int prices[MOST_RANKS];
        int price = price_of(rank, ranks, day);
        MPI_Allgather(&price, 1, MPI_INT, prices, 1, MPI_INT, MPI_COMM_WORLD);
        work("make", 15);
        if (partner < ranks)
            goods = mix(goods, swap(goods, rank, partner, prices));
        work("sell", 15);
    }

    long result = 0;
    MPI_Reduce(&goods, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
