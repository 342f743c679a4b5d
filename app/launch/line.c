#include "app/launch/line.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"

static bool is_among(const char *word, const char *const *list)
{
    while (*list && strcmp(*list, word) != 0)
        list++;
    return *list;
}

static bool may_use_other_machines(char *const *words)
{
    static const char *const variables[] = {"SLURM_JOB_ID", "PBS_NODEFILE", "LSB_JOBID", "PE_HOSTFILE",
                                            "HYDRA_HOST_FILE"};
    static const char *const options[] = {"f", "host", "hosts", "hostlist", "hostfile", "machine", "machinefile", NULL};
    for (size_t index = 0; index < RS_COUNT(variables); index++)
        if (getenv(variables[index]))
            return true;
    for (; *words; words++)
        if (**words == '-' && is_among(*words + strspn(*words, "-"), options))
            return true;
    return false;
}

uint64_t rs_launch_local_ranks(char *const *words)
{
    static const char *const count_options[] = {"-n", "-np", "--np", NULL};
    const char *launcher = basename(words[0]);
    if ((!strstr(launcher, "mpiexec") && !strstr(launcher, "mpirun")) || may_use_other_machines(words))
        return 0;
    /* A colon begins another program. Only the first count after it is the launcher's: a later one is the program's. */
    uint64_t ranks = 0;
    bool counted = false;
    for (words++; words[0] && words[1]; words++) {
        if (strcmp(words[0], ":") == 0) {
            counted = false;
        } else if (!counted && is_among(words[0], count_options)) {
            ranks += (uint32_t)strtoul(words[1], NULL, 10);
            counted = true;
        }
    }
    return ranks;
}
