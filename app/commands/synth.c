/* `rankscape synth`: writes the recording of a simulated run. */
#include "reduce/replay/synth.h"

#include <ctype.h>
#include <string.h>

#include "app/cli/bar.h"
#include "app/cli/output.h"
#include "app/commands/command.h"
#include "base/text.h"
#include "trace/moment.h"

enum { DEFAULT_RANKS = 64, DEFAULT_ITERATIONS = 100, DEFAULT_NOISE_PERCENT = 2 };
enum { MOST_ITERATIONS = 1000000000, MOST_PERCENT = 10000 };

/* Hours of work and hundreds of gigabytes: more is taken for a slip of the finger. */
static const uint64_t MOST_RANK_ITERATIONS = UINT64_C(10000000000);
static const rs_time LONGEST_DELAY = RS_SECOND * 3600 * 24;

static const rs_option options[] = {
    {"ranks", 0, "N", "how many ranks (default 64)"},
    {"iterations", 0, "N", "how many iterations (default 100)"},
    {"output", 'o', "RUN.rks", "where the recording goes (default PATTERN.rks)"},
    {"force", 0, NULL, "replace a recording that is there"},
    {"slow", 0, "RANK:PERCENT", "that rank always computes so much longer; may be repeated"},
    {"drift", 0, NULL, "a hot spot moves from the first rank to the last"},
    {"delay", 0, "RANK:ITERATION:TIME", "one computation lasts so much longer; may be repeated"},
    {"marker", 0, "RANK:ITERATION:NAME", "name the instant at which that iteration begins; may be repeated"},
    {"noise", 0, "PERCENT", "each computation is longer by a random share up to this (default 2)"},
    {"seed", 0, "N", "another seed gives other noise (default 0)"},
    {"list", 0, NULL, "name the patterns"},
    {0},
};

/* Steps over a whole number and the colon after it. */
static bool take_index(const char **text, uint64_t *index)
{
    char *end;
    *index = strtoull(*text, &end, 10);
    if (!isdigit((unsigned char)**text) || *end != ':')
        return false;
    *text = end + 1;
    return true;
}

static bool check_index(const rs_argument *given, const char *noun, uint64_t index, uint32_t count, rs_error *error)
{
    return index < count || rs_fail_usage(error, "--%s %s names no %s of this run, whose %ss are 0 to %u",
                                          given->option->name, given->value, noun, noun, count - 1);
}

static bool add_slow_rank(rs_synth_request *request, const rs_argument *given, rs_error *error)
{
    const char *text = given->value;
    uint64_t rank;
    bool has_rank = take_index(&text, &rank);
    char *end;
    double percent = strtod(text, &end);
    if (!has_rank || end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= MOST_PERCENT))
        return rs_fail_usage(error, "--slow takes RANK:PERCENT such as 3:50, with 0 to %d percent, not '%s'",
                             MOST_PERCENT, given->value);
    if (!check_index(given, "rank", rank, request->rank_count, error))
        return false;
    RS_ARRAY_PUSH(request->faults.slow_ranks, (rs_slow_rank){(uint32_t)rank, percent / 100});
    return true;
}

static bool add_delay(rs_synth_request *request, const rs_argument *given, rs_error *error)
{
    const char *text = given->value;
    uint64_t rank;
    uint64_t iteration;
    rs_moment length;
    if (!take_index(&text, &rank) || !take_index(&text, &iteration) ||
        !rs_moment_parse(&length, "delay", text, error) || length.kind != RS_MOMENT_TIME ||
        length.amount > LONGEST_DELAY)
        return rs_fail_usage(error, "--delay takes RANK:ITERATION:TIME such as 3:10:5ms, of at most a day, not '%s'",
                             given->value);
    if (!check_index(given, "rank", rank, request->rank_count, error) ||
        !check_index(given, "iteration", iteration, request->iterations, error))
        return false;
    RS_ARRAY_PUSH(request->faults.delays,
                  (rs_planted_delay){(uint32_t)rank, (uint32_t)iteration, (rs_time)(length.amount + 0.5)});
    return true;
}

static bool add_marker(rs_synth_request *request, const rs_argument *given, rs_error *error)
{
    const char *text = given->value;
    uint64_t rank;
    uint64_t iteration;
    if (!take_index(&text, &rank) || !take_index(&text, &iteration) || !*text || strlen(text) > RS_MARKER_NAME_LIMIT)
        return rs_fail_usage(error,
                             "--marker takes RANK:ITERATION:NAME such as 3:10:checkpoint, with a name of 1 to %d "
                             "bytes, not '%s'",
                             RS_MARKER_NAME_LIMIT, given->value);
    if (!check_index(given, "rank", rank, request->rank_count, error) ||
        !check_index(given, "iteration", iteration, request->iterations, error))
        return false;
    RS_ARRAY_PUSH(request->markers, (rs_planted_marker){(uint32_t)rank, (uint32_t)iteration, text});
    return true;
}

static bool read_faults(rs_synth_request *request, const rs_arguments *arguments, rs_error *error)
{
    double noise_percent = DEFAULT_NOISE_PERCENT;
    if (!rs_arguments_number(arguments, "noise", 0, MOST_PERCENT, &noise_percent, error) ||
        !rs_arguments_count(arguments, "seed", 0, UINT32_MAX, &request->faults.seed, error))
        return false;
    request->faults.noise = noise_percent / 100;
    request->faults.drift = rs_arguments_has(arguments, "drift");
    for (size_t index = 0; index < arguments->given.count; index++) {
        const rs_argument *given = &arguments->given.items[index];
        if (strcmp(given->option->name, "slow") == 0 && !add_slow_rank(request, given, error))
            return false;
        if (strcmp(given->option->name, "delay") == 0 && !add_delay(request, given, error))
            return false;
        if (strcmp(given->option->name, "marker") == 0 && !add_marker(request, given, error))
            return false;
    }
    return true;
}

static bool read_size(rs_synth_request *request, const rs_arguments *arguments, rs_error *error)
{
    uint64_t ranks = DEFAULT_RANKS;
    uint64_t iterations = DEFAULT_ITERATIONS;
    if (!rs_arguments_count(arguments, "ranks", 1, RS_RANK_LIMIT, &ranks, error) ||
        !rs_arguments_count(arguments, "iterations", 1, MOST_ITERATIONS, &iterations, error))
        return false;
    if (request->pattern->master_steps && ranks < 2)
        return rs_fail_usage(error, "%s needs --ranks 2 or more, since rank 0 is the master", request->pattern->name);
    if (ranks * iterations > MOST_RANK_ITERATIONS)
        return rs_fail_usage(error, "--ranks times --iterations may be at most %s, not %s",
                             rs_label_count(MOST_RANK_ITERATIONS).text, rs_label_count(ranks * iterations).text);
    request->rank_count = (uint32_t)ranks;
    request->iterations = (uint32_t)iterations;
    return true;
}

static bool write_recording(rs_synth_request request, rs_error *error)
{
    rs_progress progress = {0};
    request.progress = &progress;
    rs_bar *bar = rs_bar_create(&progress);
    rs_synth_outcome outcome;
    bool written = rs_synth_write(&request, &outcome, error);
    rs_bar_destroy(&bar);
    if (!written)
        return false;
    rs_text_print(stdout, request.path);
    printf(" is written: %s events on %s rank%s, simulating %s.\n", rs_label_count(outcome.events).text,
           rs_label_count(request.rank_count).text, rs_plural(request.rank_count),
           rs_label_time(outcome.duration).text);
    return true;
}

static bool synthesise(const rs_arguments *arguments, rs_error *error)
{
    if (arguments->operands.count == 0)
        return rs_fail_usage(error, "synth needs PATTERN, as in `rankscape %s`", rs_command_synth.example);
    rs_synth_request request = {.pattern = rs_pattern_find(arguments->operands.items[0], error)};
    if (!request.pattern)
        return false;
    char *default_path = rs_text_new("%s.rks", request.pattern->name);
    const char *output = rs_arguments_text(arguments, "output");
    request.path = output ? output : default_path;
    bool done = read_size(&request, arguments, error) && read_faults(&request, arguments, error) &&
                rs_recording_may_go_to(request.path, rs_arguments_has(arguments, "force"), error) &&
                write_recording(request, error);
    rs_faults_release(&request.faults);
    RS_ARRAY_RELEASE(request.markers);
    free(default_path);
    return done;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    if (!rs_arguments_has(arguments, "list"))
        return synthesise(arguments, error) ? RS_EXIT_DONE : RS_EXIT_FAILED;
    for (size_t index = 0; rs_pattern_at(index); index++)
        printf("%-15s%s\n", rs_pattern_at(index)->name, rs_pattern_at(index)->help);
    return RS_EXIT_DONE;
}

const rs_command rs_command_synth = {
    .name = "synth",
    .operands = "PATTERN",
    .summary = "write a simulated recording of any size",
    .description = "Simulates a communication pattern, with the faults that you plant, and needs no MPI. Ranks and\n"
                   "iterations count from 0, and an iteration computes for about 1 ms. The same options give the same\n"
                   "file. `rankscape synth --list` names the patterns.",
    .example = "synth halo2d --ranks 1024 --iterations 100 --slow 300:50 -o run.rks",
    .most_operands = 1,
    .options = {options},
    .run = run,
};
