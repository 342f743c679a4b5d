#include "app/cli/question.h"

#include <string.h>

#include "reduce/machines/figure.h"

enum { MOST_PERCENT = 10000 };

const rs_option rs_question_options[] = {
    {"machine", 0, "NAME|FILE", "ideal, ethernet, infiniband, or a file from `calibrate` (default: as recorded)"},
    {"model", 0, "simple|contention|measured", "in place of the machine's own"},
    {"latency", 0, "TIME", "between nodes, or within if all ranks share one; such as 5us"},
    {"bandwidth", 0, "RATE", "likewise, such as 10GB/s or 25Gbit/s"},
    {"eager-limit", 0, "SIZE", "a longer message waits for its receive; such as 1MiB, or unlimited"},
    {"placement", 0, "recorded|block|cyclic|random", "which ranks share a node"},
    {"ranks-per-node", 0, "N", "how many do"},
    {"speedup", 0, "REGION=FACTOR", "that region is so many times as fast; may be repeated"},
    {"balance", 0, NULL, "the ranks share all work evenly"},
    {"balance-share", 0, "PERCENT", "they go only so far toward that"},
    {"noise", 0, "PERCENT", "each computation is longer by a random share up to this"},
    {"seed", 0, "N", "another seed gives other noise (default 0)"},
    {"compensate", 0, NULL, "take out the tracer's own cost, and so estimate the run without it"},
    {0},
};

static bool add_speedup(rs_asked *asked, const char *text, rs_error *error)
{
    const char *equals = strrchr(text, '=');
    char *end = NULL;
    double factor = equals ? strtod(equals + 1, &end) : 0;
    if (!equals || equals == text || (*end && strcmp(end, "x") != 0) || !(factor > 0))
        return rs_fail_usage(error, "--speedup takes REGION=FACTOR such as compute=2, with a factor above 0, not '%s'",
                             text);
    RS_ARRAY_PUSH(asked->speedups, (rs_speedup){rs_arena_text(&asked->texts, text, (size_t)(equals - text)), factor});
    return true;
}

/* Leaves *figure if the option is absent. */
static bool read_figure(const rs_arguments *arguments, const char *name, rs_figure_kind kind, double *figure,
                        rs_error *error)
{
    const char *text = rs_arguments_text(arguments, name);
    return !text || rs_figure_read(text, kind, (rs_file_line){name}, figure, error) ||
           rs_fail_usage(error, "--%s", error->message);
}

static bool read_machine(rs_asked *asked, const rs_arguments *arguments, rs_error *error)
{
    static const char *const changes[] = {"model",       "latency",   "bandwidth",
                                          "eager-limit", "placement", "ranks-per-node"};
    const char *name = rs_arguments_text(arguments, "machine");
    for (size_t index = 0; index < RS_COUNT(changes) && !name; index++)
        if (rs_arguments_has(arguments, changes[index]))
            return rs_fail_usage(error, "--%s changes a machine. Name one, as in --machine infiniband", changes[index]);
    rs_machine_changes *wanted = &asked->question.changes;
    double latency = 0;
    double eager_bytes = 0;
    uint64_t ranks_a_node = 0;
    if (!read_figure(arguments, "latency", RS_FIGURE_TIME, &latency, error) ||
        !read_figure(arguments, "bandwidth", RS_FIGURE_RATE, &wanted->bytes_a_second, error) ||
        !read_figure(arguments, "eager-limit", RS_FIGURE_SIZE, &eager_bytes, error) ||
        !rs_arguments_count(arguments, "ranks-per-node", 1, RS_RANK_LIMIT, &ranks_a_node, error))
        return false;
    wanted->model = rs_arguments_text(arguments, "model");
    wanted->placement = rs_arguments_text(arguments, "placement");
    wanted->ranks_a_node = (uint32_t)ranks_a_node;
    wanted->sets_latency = rs_arguments_has(arguments, "latency");
    wanted->latency = (rs_time)(latency + 0.5);
    wanted->sets_eager_limit = rs_arguments_has(arguments, "eager-limit");
    wanted->eager_bytes = eager_bytes < (double)INT64_MAX ? (uint64_t)eager_bytes : UINT64_MAX;
    asked->question.machine = asked->machine = name ? rs_machine_file_open(name, error) : NULL;
    return !name || asked->machine;
}

bool rs_asked_read(rs_asked *asked, const rs_arguments *arguments, rs_error *error)
{
    *asked = (rs_asked){0};
    rs_question *question = &asked->question;
    for (const rs_argument *given = arguments->given.items; given < arguments->given.items + arguments->given.count;
         given++)
        if (strcmp(given->option->name, "speedup") == 0 && !add_speedup(asked, given->value, error))
            return false;
    double balance = rs_arguments_has(arguments, "balance") ? 100 : 0;
    double noise = 0;
    bool read = rs_arguments_number(arguments, "balance-share", 0, 100, &balance, error) &&
                rs_arguments_number(arguments, "noise", 0, MOST_PERCENT, &noise, error) &&
                rs_arguments_count(arguments, "seed", 0, UINT32_MAX, &question->seed, error) &&
                read_machine(asked, arguments, error);
    question->speedups = asked->speedups.items;
    question->speedup_count = asked->speedups.count;
    question->balance = balance / 100;
    question->noise = noise / 100;
    question->compensates = rs_arguments_has(arguments, "compensate");
    return read;
}

void rs_asked_release(rs_asked *asked)
{
    rs_machine_file_destroy(&asked->machine);
    RS_ARRAY_RELEASE(asked->speedups);
    rs_arena_release(&asked->texts);
}
