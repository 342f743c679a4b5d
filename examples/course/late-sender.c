/* Each rank keeps a field. One of them also has the weather station: it tells the others each day's weather.
 * A rank needs the weather before it tends its field. */
#include <mpi.h>
#include <stdio.h>

#include "work.h"

enum { DAYS = 12 };

static void tell_others(long weather, int station, int ranks)
{
    for (int other = 0; other < ranks; other++)
        if (other != station)
            MPI_Send(&weather, 1, MPI_LONG, other, 0, MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    int rank;
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int station = 3 * ranks / 4;

    long crop = rank;
    long harvest = 0;
    for (int day = 0; day < DAYS; day++) {
        work("sow", 15);
        long weather;
        if (rank == station) {
            weather = mix(harvest, day);
            work("tend", 30);
            tell_others(weather, station, ranks);
        } else {
            MPI_Recv(&weather, 1, MPI_LONG, station, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            work("tend", 30);
        }
        crop = mix(crop, weather);
        MPI_Allreduce(&crop, &harvest, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    }

    long result = 0;
    MPI_Reduce(&crop, &result, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("Result: %ld\n", result);
    MPI_Finalize();
    return 0;
}
