/* Machines for the tests. What is made here lasts until the next is made, and every time is in nanoseconds. */
#pragma once

#include <criterion/criterion.h>

#include "reduce/machines/machines.h"
#include "tests/replay/play.h"

/* The figures of play.h, with each rank on a node of its own. More keys of [machine] may follow. */
#define PLAIN                                                                                   \
    "[between]\nlatency = 100 ns\noverhead = 10 ns\nbandwidth = 1 GB/s\neager-limit = 1000 B\n" \
    "[machine]\nranks-per-node = 1\n"

#define SAMPLE RS_TESTS_FOLDER "/machines/version-1.ini"

/* Writes a file, and gives its path. */
const char *rig_file(const char *text);

/* For so many ranks, which were recorded three to a node. Null, with the message in `error`, if it is refused. */
rs_machine *rig_try(const char *name, rs_machine_changes changes, uint32_t ranks, rs_error *error);
rs_machine *rig_machine(const char *name, rs_machine_changes changes, uint32_t ranks);
rs_machine_facts rig_facts(void);

/* Runs, and checks when each rank ends. */
#define RIG_ENDS(run, ...) rig_ends(run, (rs_time[]){__VA_ARGS__}, RS_COUNT(((rs_time[]){__VA_ARGS__})), __LINE__)
void rig_ends(play *run, const rs_time *ends, size_t count, int line);
