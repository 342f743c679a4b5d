#include "app/launch/line.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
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

bool rs_launch_is_launcher(char *const *words)
{
    static const char *const launchers[] = {"srun", "aprun", "jsrun", "orterun", "prterun", NULL};
    const char *name = basename(words[0]);
    return strstr(name, "mpiexec") || strstr(name, "mpirun") || is_among(name, launchers);
}

/* The file that the command leads to, or null. Release with free(). */
static char *find_program(const char *command)
{
    if (strchr(command, '/'))
        return realpath(command, NULL);
    char *found = NULL;
    for (const char *folders = getenv("PATH"); folders && *folders && !found;) {
        size_t length = strcspn(folders, ":");
        char *path = rs_text_new("%.*s/%s", (int)length, folders, command);
        found = access(path, X_OK) == 0 ? realpath(path, NULL) : NULL;
        free(path);
        folders += length + (folders[length] != '\0');
    }
    return found;
}

/* Up to Open MPI 4 its launchers are links to one program. Later ones lie beside ompi_info. */
bool rs_launch_is_open_mpi(char *const *words)
{
    char *program = rs_launch_is_launcher(words) ? find_program(words[0]) : NULL;
    if (!program)
        return false;
    const char *name = basename(program);
    char *sibling = rs_text_new("%.*sompi_info", (int)(name - program), program);
    bool is_later = (strcmp(name, "mpirun") == 0 || strcmp(name, "mpirun.openmpi") == 0) && access(sibling, X_OK) == 0;
    bool found = is_later || strcmp(name, "orterun") == 0 || strcmp(name, "prterun") == 0;
    free(sibling);
    free(program);
    return found;
}
