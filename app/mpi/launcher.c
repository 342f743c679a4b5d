#include "app/mpi/launcher.h"

#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/units.h"

typedef struct launcher {
    const char *count; /* these two name settings */
    const char *number;
    const char *flavour; /* null if it starts any MPI */
} launcher;

/* Slurm comes last, since its settings also reach what another launcher starts within it. */
static const launcher launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "openmpi"},
    {"PMI_SIZE", "PMI_RANK", "mpich"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
};

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

static const launcher *find_launcher(void)
{
    for (size_t index = 0; index < RS_COUNT(launchers); index++)
        if (setting(launchers[index].count) > 0)
            return &launchers[index];
    return NULL;
}

void rs_launcher_hand_over(char **words)
{
    const launcher *found = find_launcher();
    char *own =
        found && found->flavour && strcmp(found->flavour, RS_FLAVOUR) != 0 ? realpath("/proc/self/exe", NULL) : NULL;
    if (!own)
        return;
    char *other = rs_text_new("%s-%s", own, found->flavour);
    execv(other, words);
    free(other);
    free(own);
}

bool rs_launcher_check_alone(bool *speaks, rs_error *error)
{
    const launcher *found = find_launcher();
    if (!found || setting(found->count) == 1)
        return true;
    *speaks = setting(found->number) == 0;
    return rs_fail(error,
                   "%ld processes were started, but each is alone, since the launcher belongs to another MPI. "
                   "rankscape-mpi was built with %s: use its mpiexec, give srun the --mpi that fits, or build again "
                   "with -Dmpicc=WRAPPER",
                   setting(found->count), strcmp(RS_FLAVOUR, "mpich") == 0 ? "MPICH or a derivative" : "Open MPI");
}
