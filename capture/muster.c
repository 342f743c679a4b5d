#include "capture/muster.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "capture/flavour.h"
#include "capture/settings.h"

enum { NAME_BYTES = 64, PATH_BYTES = PATH_MAX + NAME_BYTES, SHORTEST_NAP_NS = 50 * RS_MICROSECOND, NAPS_A_WAIT = 16 };

static const uint64_t PATIENCE_NS = 3 * RS_SECOND;
static const uint64_t PATIENCE_A_RANK_NS = RS_MILLISECOND;

static const char *path_of(char path[PATH_BYTES], const char *name)
{
    snprintf(path, PATH_BYTES, "%s/%s", rs_wishes.folder, name);
    return path;
}

static int leave_link(const char *name, const char *text)
{
    char path[PATH_BYTES];
    return symlink(text, path_of(path, name)) == 0 ? 0 : errno;
}

bool rs_muster_join(const rs_log_live_header *header)
{
    char name[NAME_BYTES];
    snprintf(name, sizeof name, RS_LOG_DOMAIN_PREFIX "%016" PRIx64, header->domain);
    leave_link(name, "-");
    snprintf(name, sizeof name, RS_LOG_JOINED_PREFIX "%u", header->rank);
    int failure = leave_link(name, "-");
    if (failure == EEXIST && header->rank_count == 1)
        rs_leave_note("jobs", "the command ran several MPI jobs of one rank, and only the first is recorded. If it was "
                              "meant to be one job, the launcher belongs to another MPI than the program: use the "
                              "mpiexec that goes with its mpicc");
    else if (failure == EEXIST)
        rs_leave_note("jobs",
                      "the command ran several MPI jobs, and only the first is recorded. Record each job by itself");
    else if (failure != 0)
        rs_leave_note("attach",
                      "rank %u cannot write to %s: %s. Record to a folder that has room and that every node sees",
                      header->rank, rs_wishes.folder, strerror(failure));
    return failure == 0;
}

static uint32_t count_names(const char *prefix)
{
    uint32_t count = 0;
    DIR *listing = opendir(rs_wishes.folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        count += strncmp(entry->d_name, prefix, strlen(prefix)) == 0;
    if (listing)
        closedir(listing);
    return count;
}

/* Opening the folder makes a network file system forget that the name was missing. */
static bool read_verdict(char verdict[NAME_BYTES])
{
    int folder = open(rs_wishes.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    ssize_t length = folder < 0 ? -1 : readlinkat(folder, RS_LOG_VERDICT_NAME, verdict, NAME_BYTES - 1);
    if (folder >= 0)
        close(folder);
    verdict[RS_MAX(length, 0)] = '\0';
    return length > 0;
}

bool rs_muster_finds_clocks(const rs_log_live_header *header)
{
    char several[NAME_BYTES];
    char verdict[NAME_BYTES];
    snprintf(several, sizeof several, "several among %u ranks", header->rank_count);
    uint64_t patience = (PATIENCE_NS + header->rank_count * PATIENCE_A_RANK_NS) * (header->rank == 0 ? 1 : 2);
    uint64_t began = rs_nanoseconds(CLOCK_MONOTONIC);
    while (!read_verdict(verdict)) {
        uint64_t waited = rs_nanoseconds(CLOCK_MONOTONIC) - began;
        const char *own = NULL;
        if (header->rank == 0 && count_names(RS_LOG_JOINED_PREFIX) == header->rank_count)
            own = count_names(RS_LOG_DOMAIN_PREFIX) > 1 ? several : "one";
        else if (waited > patience)
            own = "unknown";
        int failure = own ? leave_link(RS_LOG_VERDICT_NAME, own) : EEXIST;
        if (failure != EEXIST || waited > 4 * patience)
            return failure == 0 && own == several;
        nanosleep(&(struct timespec){.tv_nsec = (long)RS_CLAMP(waited / NAPS_A_WAIT, SHORTEST_NAP_NS, RS_SECOND / 2)},
                  NULL);
    }
    return strcmp(verdict, several) == 0;
}
