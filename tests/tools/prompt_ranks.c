/* Preloaded behind the recorder by record_lessons.py, so that many sleeping ranks on few cores keep time as if each had
 * a core: a rank whose work ends goes before those that poll. It needs the right to real-time priorities. */
#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <time.h>

enum { POLLING_PRIORITY = 1, WORKING_PRIORITY = 2, POLLING_PAUSE_NS = 80000, SHORTEST_WORK_NS = 1000000 };

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* Ranks that polled without a pause would starve the machine. */
int sched_yield(void)
{
    return clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = POLLING_PAUSE_NS}, NULL);
}

int nanosleep(const struct timespec *time, struct timespec *remaining)
{
    bool works = time->tv_nsec > SHORTEST_WORK_NS && sched_getscheduler(0) == SCHED_RR;
    if (works)
        sched_setparam(0, &(struct sched_param){WORKING_PRIORITY});
    int result = REAL(nanosleep)(time, remaining);
    if (works)
        sched_setparam(0, &(struct sched_param){POLLING_PRIORITY});
    return result;
}

int PMPI_Init(int *argc, char ***argv)
{
    int result = REAL(PMPI_Init)(argc, argv);
    sched_setscheduler(0, SCHED_RR, &(struct sched_param){POLLING_PRIORITY});
    REAL(PMPI_Barrier)(MPI_COMM_WORLD);
    return result;
}

int PMPI_Finalize(void)
{
    REAL(PMPI_Barrier)(MPI_COMM_WORLD);
    sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    return REAL(PMPI_Finalize)();
}

int MPI_Init(int *argc, char ***argv) __attribute__((alias("PMPI_Init")));
int MPI_Finalize(void) __attribute__((alias("PMPI_Finalize")));
