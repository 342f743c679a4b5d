/* Regions that are open when MPI_Pcontrol turns tracing off for 200 ms, or on again. */
#include <mpi.h>
#include <unistd.h>

#include "capture/include/rankscape.h"

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    rankscape_begin("across");
    rankscape_begin("before");
    MPI_Pcontrol(0);
    rankscape_end("before");
    rankscape_begin("within");
    usleep(200 * 1000);
    rankscape_end("within");
    rankscape_begin("after");
    MPI_Pcontrol(1);
    rankscape_end("after");
    rankscape_end("across");
    return MPI_Finalize();
}
