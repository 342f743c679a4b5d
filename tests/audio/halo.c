#include "tests/audio/halo.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/scratch.h"

enum { WORD_LIMIT = 8 };

static void generate(const char *folder, const char *const *words)
{
    char *line[WORD_LIMIT] = {RS_HALO_OTF2, (char *)folder};
    for (size_t index = 0; words[index]; index++)
        line[2 + index] = (char *)words[index];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    /* The generator leaves its memory to the system, which is no leak of ours. */
    char *environment[] = {"ASAN_OPTIONS=detect_leaks=0", NULL};
    pid_t child;
    cr_assert_eq(posix_spawn(&child, line[0], &actions, NULL, line, environment), 0);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    cr_assert(waitpid(child, &status, 0) == child && status == 0);
}

halo halo_open(const char *const *words)
{
    setenv("RANKSCAPE_CACHE", scratch_path("cache"), true);
    const char *trace = scratch_path("trace");
    generate(trace, words);
    rs_error error;
    rs_store_options options = {0};
    halo run = {.source = rs_source_open(trace, &options, NULL, &error)};
    cr_assert(run.source, "%s", error.message);
    const rs_summary *summary = rs_source_summary(run.source);
    run.ranks = rs_rank_set_all(summary->rank_count);
    run.work = (rs_window){summary->init, summary->finalize};
    return run;
}
