/* `rankscape serve`: the far end of HOST:PATH. */
#include <signal.h>
#include <unistd.h>

#include "app/cli/opening.h"
#include "app/commands/command.h"
#include "base/text.h"
#include "reduce/remote/server.h"

/* A trace of this size takes from ten seconds to a few minutes of all cores to index. */
enum { LARGE_TRACE = 256 * RS_MIB };

/* Work that does not notice its cancelling must not outlive the client. */
enum { LAST_WORDS_S = 3 };

static bool is_in_batch_job(void)
{
    return getenv("SLURM_JOB_ID") || getenv("PBS_JOBID") || getenv("LSB_JOBID") || getenv("FLUX_JOB_ID");
}

static bool choose_largest_build(rs_store_options *options, rs_error *error)
{
    const char *size = getenv("RANKSCAPE_LARGE_TRACE");
    options->largest_build = is_in_batch_job() ? 0 : LARGE_TRACE;
    return !size || rs_text_read_size(size, &options->largest_build) ||
           rs_fail(error, "RANKSCAPE_LARGE_TRACE takes a size such as 2G, not '%s'", size);
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    rs_server_parameters parameters = {STDIN_FILENO, STDOUT_FILENO, arguments->operands.items[0]};
    if (!rs_opening_read(arguments, &parameters.options, error) || !choose_largest_build(&parameters.options, error))
        return RS_EXIT_FAILED;
    signal(SIGPIPE, SIG_IGN);
    rs_server *server = rs_server_create(&parameters);
    bool served = rs_server_run(server, error);
    alarm(LAST_WORDS_S);
    rs_server_destroy(&server);
    alarm(0);
    return served ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_serve = {
    .name = "serve",
    .operands = "TRACE",
    .summary = "answer another machine's queries; HOST:PATH starts it through ssh",
    .description =
        "Speaks a binary protocol on standard input and output, and opens no port. It reads only this trace\n"
        "and its index, and ends with its input. Other commands start it when a trace is given as HOST:PATH.",
    .example = "serve run.rks --index /scratch/indexes",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {rs_opening_options},
    .run = run,
};
