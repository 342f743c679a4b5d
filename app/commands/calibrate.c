/* `rankscape calibrate`: measures a machine under the user's launcher, and writes its machine file. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/say.h"
#include "app/commands/command.h"
#include "app/launch/child.h"
#include "app/launch/line.h"
#include "app/launch/preload.h"
#include "base/file.h"
#include "reduce/machines/calibration.h"
#include "trace/mpi/calibration.h"

enum { DEFAULT_SECONDS = 4, MOST_SECONDS = 600, MOST_IDLE_PERCENT = 15 };

static const rs_option options[] = {
    {"output", 'o', "MACHINE.ini", "where the machine file goes"},
    {"seconds", 0, "N", "about how long to measure each network (default 4)"},
    {"title", 0, "TEXT", "what predictions call the machine (default: the file's name)"},
    {"mpi", 0, "mpich|openmpi", "which MPI the launcher belongs to (default: told from the launcher)"},
    {0},
};

/* The launcher need not come first, as after `env` or `nice`. */
static bool mentions_open_mpi(char *const *launch)
{
    for (; *launch; launch++)
        if (rs_launch_is_launcher(launch))
            return rs_launch_is_open_mpi(launch);
    return false;
}

static char *find_benchmark_for(const char *mpi, rs_error *error)
{
    char *name = rs_text_new("rankscape-calibrate-%s", mpi);
    char *path = rs_companion_find("capture", name, error);
    free(name);
    if (!path)
        rs_error_set(
            error, RS_ERROR_FAILED,
            "this Rankscape has no calibration benchmark for %s. Install that MPI's development files, or name "
            "its compiler wrapper with -Dmpicc, and build again",
            mpi);
    return path;
}

static char *find_benchmark(const rs_arguments *arguments, rs_error *error)
{
    const char *mpi = rs_arguments_text(arguments, "mpi");
    if (mpi || mentions_open_mpi(arguments->operands.items))
        return find_benchmark_for(mpi ? mpi : "openmpi", error);
    /* A launcher such as srun serves either. */
    char *path = find_benchmark_for("mpich", &(rs_error){0});
    path = path ? path : find_benchmark_for("openmpi", &(rs_error){0});
    return path ? path : find_benchmark_for("any MPI", error);
}

/* Runs the command with its standard output going to the file. */
static bool run_into(int file, char *const *words, int *status, rs_error *error)
{
    fflush(stdout);
    int own = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (own < 0)
        return rs_fail_errno(error, "cannot read the output of %s", words[0]);
    dup2(file, STDOUT_FILENO);
    rs_held_signals signals;
    rs_signals_hold(&signals);
    bool ran = rs_child_run(words, (char *[]){NULL}, &signals, status, error);
    rs_signals_release(&signals);
    dup2(own, STDOUT_FILENO);
    close(own);
    return ran;
}

/* What is not the benchmark's is the launcher's, and may say what went wrong. */
static void read_results(FILE *results, rs_calibration *calibration)
{
    char *line = NULL;
    size_t capacity = 0;
    rewind(results);
    while (getline(&line, &capacity, results) > 0) {
        const char *mark = strstr(line, RS_CALIBRATION_MARK);
        if (mark)
            rs_calibration_take(calibration, mark + strlen(RS_CALIBRATION_MARK));
        else
            fputs(line, stderr);
    }
    free(line);
}

static bool check_results(rs_calibration *calibration, const char *launcher, int status, rs_error *error)
{
    if (status != 0)
        return rs_fail(error, "%s ended with status %d, so no machine file is written", launcher, status);
    if (calibration->rank_count == 0)
        return rs_fail(error,
                       "%s did not run the benchmark. Give the launch line without a program, as in `rankscape %s`",
                       launcher, rs_command_calibrate.example);
    if (calibration->rank_count == 1)
        return rs_fail(error,
                       "the benchmark ran as a single rank, and needs two or more. Ask %s for more, or, if it "
                       "belongs to another MPI, say which with --mpi",
                       launcher);
    return rs_calibration_finish(calibration) ||
           rs_fail(error,
                   "the benchmark's results did not come whole through the output of %s. Leave out options "
                   "that redirect or rewrite it",
                   launcher);
}

static bool measure(const rs_arguments *arguments, double seconds, rs_calibration *calibration, rs_error *error)
{
    char *benchmark = find_benchmark(arguments, error);
    if (!benchmark)
        return false;
    size_t count = arguments->operands.count;
    char **words = RS_NEW(char *, count + 3);
    memcpy(words, arguments->operands.items, count * sizeof *words);
    words[count] = benchmark;
    words[count + 1] = rs_text_new("%.0f", seconds * 1000);

    int status = 0;
    FILE *results = tmpfile();
    bool ran = results ? run_into(fileno(results), words, &status, error)
                       : rs_fail_errno(error, "cannot make a temporary file for the benchmark's results");
    if (ran)
        read_results(results, calibration);
    if (results)
        fclose(results);
    free(words[count + 1]);
    free(words);
    free(benchmark);
    return ran && check_results(calibration, arguments->operands.items[0], status, error);
}

static bool write_file(const rs_arguments *arguments, const rs_calibration *calibration, rs_error *error)
{
    const char *path = rs_arguments_text(arguments, "output");
    const char *title = rs_arguments_text(arguments, "title");
    rs_arena texts = {0};
    const char *launch = arguments->operands.items[0];
    for (size_t index = 1; index < arguments->operands.count; index++)
        launch = rs_arena_format(&texts, "%s %s", launch, arguments->operands.items[index]);

    rs_output *output = rs_output_open(path, error);
    FILE *stream = output ? fdopen(dup(output->descriptor), "w") : NULL;
    bool written = false;
    if (stream) {
        rs_calibration_print(calibration, title, launch, stream);
        written = !ferror(stream);
        written = fclose(stream) == 0 && written;
    }
    if (output)
        written = written ? rs_output_commit(output, error) : rs_fail_errno(error, "cannot write %s", path);
    rs_output_destroy(&output);
    rs_arena_release(&texts);
    return written;
}

static void summarise(const char *path, const rs_calibration *calibration)
{
    static const char *const places[RS_NETWORKS] = {"within a node", "between nodes"};
    rs_text_print(stdout, path);
    puts(" is written.");
    for (size_t index = 0; index < RS_NETWORKS; index++) {
        const rs_simple_figures *figures = &calibration->networks[index].figures;
        if (calibration->members[index])
            printf("  %s: %s for a short message, %s/s, eager up to %s\n", places[index],
                   rs_label_time(figures->latency + 2 * figures->overhead).text,
                   rs_label_bytes((uint64_t)figures->bytes_a_second).text, rs_label_bytes(figures->eager_bytes).text);
        else
            printf("  %s: taken to be the same, since the launch had %s\n", places[index],
                   index == RS_WITHIN ? "one rank on each node" : "one node");
    }
}

static bool calibrate(const rs_arguments *arguments, rs_calibration *calibration, rs_error *error)
{
    const char *path = rs_arguments_text(arguments, "output");
    double seconds = DEFAULT_SECONDS;
    if (!path)
        return rs_fail_usage(error, "calibrate needs -o MACHINE.ini, as in `rankscape %s`",
                             rs_command_calibrate.example);
    if (!rs_arguments_number(arguments, "seconds", 0, MOST_SECONDS, &seconds, error) || !rs_output_check(path, error))
        return false;
    if (!measure(arguments, seconds, calibration, error) || !write_file(arguments, calibration, error))
        return false;
    summarise(path, calibration);
    if (calibration->idle_percent > MOST_IDLE_PERCENT)
        rs_say("a rank was without its core %u%% of the time, so the figures may be too slow. Calibrate on a quiet "
               "machine, with a core for each rank.",
               calibration->idle_percent);
    return true;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_calibration calibration = {0};
    bool done = calibrate(arguments, &calibration, error);
    rs_calibration_release(&calibration);
    return done ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_calibrate = {
    .name = "calibrate",
    .operands = "-- LAUNCH...",
    .summary = "measure a machine's network, for replay",
    .description =
        "Runs a small MPI benchmark under your launch line, which names no program, and writes a machine file\n"
        "for `rankscape replay --machine`. Launch two ranks or more on each of two nodes or more, to measure\n"
        "both within a node and between nodes.",
    .example = "calibrate -o cluster.ini -- mpiexec -n 2",
    .fewest_operands = 1,
    .most_operands = RS_ANY_OPERANDS,
    .launches = true,
    .options = {options},
    .run = run,
};
