#include "capture/host.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "capture/clock.h"

enum { LINE_BYTES = 128 };

#define CGROUPS "/sys/fs/cgroup"

const char *rs_host_line(const char *path, char *line, size_t size)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = descriptor < 0 ? 0 : read(descriptor, line, size - 1);
    if (descriptor >= 0)
        close(descriptor);
    line[length > 0 ? length : 0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    return line;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return rs_log_hash(hash, text, strlen(text));
}

/* A container sees its own cgroup at the root, in either version of the interface. No limit reads "max" or -1. */
static uint32_t core_quota(void)
{
    char line[LINE_BYTES];
    char *rest;
    long quota = strtol(rs_host_line(CGROUPS "/cpu.max", line, sizeof line), &rest, 10);
    long period = strtol(rest, NULL, 10);
    if (line[0] == '\0') {
        quota = strtol(rs_host_line(CGROUPS "/cpu/cpu.cfs_quota_us", line, sizeof line), NULL, 10);
        period = strtol(rs_host_line(CGROUPS "/cpu/cpu.cfs_period_us", line, sizeof line), NULL, 10);
    }
    return quota > 0 && period > 0 ? (uint32_t)((quota - 1) / period + 1) : 0;
}

/* A library that stands in front of the C library's clock gives the process a time of its own. */
static bool has_own_time(void)
{
    Dl_info clock;
    Dl_info library;
    return dladdr(dlsym(RTLD_DEFAULT, "clock_gettime"), &clock) &&
           dladdr(dlsym(RTLD_DEFAULT, "clock_getcpuclockid"), &library) && clock.dli_fbase != library.dli_fbase;
}

/* A time namespace shifts the monotonic clock, and not the processor's counter. */
static uint64_t clock_domain(uint64_t machine, uint32_t rank)
{
    char space[LINE_BYTES] = "";
    if (rs_clock_uses_tsc)
        return hash_text(machine, "tsc");
    if (has_own_time())
        return rs_log_hash(machine, &rank, sizeof rank);
    return hash_text(machine, readlink("/proc/self/ns/time", space, sizeof space - 1) < 0 ? "monotonic" : space);
}

void rs_host_describe(rs_log_live_header *header)
{
    gethostname(header->node, sizeof header->node - 1);
    char boot[LINE_BYTES];
    rs_host_line("/proc/sys/kernel/random/boot_id", boot, sizeof boot);
    header->machine = hash_text(1, boot[0] ? boot : header->node);
    header->domain = clock_domain(hash_text(header->machine, header->node), header->rank);
    header->core_quota = core_quota();
    sched_getaffinity(0, sizeof header->cores, (cpu_set_t *)header->cores);
}

const char *rs_host_companion(const char *name, char *path, size_t size)
{
    static const char here;
    Dl_info ours;
    const char *library = dladdr(&here, &ours) ? ours.dli_fname : "";
    snprintf(path, size, "%.*s%s", (int)(basename(library) - library), library, name);
    return path;
}
