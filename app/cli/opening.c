#include "app/cli/opening.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/cli/bar.h"
#include "base/duration.h"
#include "reduce/remote/address.h"

enum { MOST_THREADS = 1024, LEAST_MEMORY = 32 * RS_MIB, CANCEL_POLL_MS = 50 };

const rs_option rs_opening_options[] = {RS_OPENING_OPTIONS, {0}};

bool rs_opening_read(const rs_arguments *arguments, rs_store_options *options, rs_error *error)
{
    const char *unit = rs_arguments_text(arguments, "time-unit");
    uint64_t threads = 0;
    bool read = rs_arguments_count(arguments, "threads", 1, MOST_THREADS, &threads, error);
    *options = (rs_store_options){
        .read.time_unit = unit ? rs_time_unit(unit) : 0,
        .read.no_clock_correction = rs_arguments_has(arguments, "no-clock-correction"),
        .read.by_thread =
            rs_arguments_has(arguments, "each") && strcmp(rs_arguments_text(arguments, "each"), "thread") == 0,
        .index_folder = rs_arguments_text(arguments, "index"),
        .code_folder = rs_arguments_text(arguments, "source"),
        .threads = (unsigned)threads,
    };
    struct stat status;
    if (options->code_folder && (stat(options->code_folder, &status) != 0 || !S_ISDIR(status.st_mode)))
        return rs_fail_usage(error, "--source takes the folder that holds the program's source, and '%s' is no folder",
                             options->code_folder);
    const char *memory = rs_arguments_text(arguments, "memory");
    if (memory && (!rs_text_read_size(memory, &options->memory) || options->memory < LEAST_MEMORY))
        return rs_fail_usage(error, "--memory takes a size such as 512M or 2G, and at least %s, not '%s'",
                             rs_label_bytes(LEAST_MEMORY).text, memory);
    return read;
}

/* False if the path is not there, and a recording's ending was all that it lacked. */
static bool check_ending(const char *path, rs_error *error)
{
    char *longer = rs_text_new("%s.rks", path);
    bool sound = access(path, F_OK) == 0 || access(longer, F_OK) != 0 ||
                 rs_fail(error, "there is no %s. Did you mean %s?", path, longer);
    free(longer);
    return sound;
}

bool rs_opening_check(const char *path, rs_error *error)
{
    if (!rs_is_address(path))
        return check_ending(path, error) && rs_format_detect(path, error);
    rs_arena texts = {0};
    bool sound = rs_address_parse(&(rs_address){0}, path, &texts, error);
    rs_arena_release(&texts);
    return sound;
}

/* As ssh does for a password, it uses the terminal whatever the standard streams are. */
static bool ask_in_terminal(const char *question, rs_progress *progress)
{
    int terminal = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (terminal < 0)
        return false;
    if (progress && progress->stage)
        rs_progress_stage(progress, "the terminal has a question for you", 0, 0);
    char *safe = rs_text_safe(question);
    dprintf(terminal, "rankscape: %s.\nBuild it there now? [y/N] ", safe);
    free(safe);
    while (!rs_progress_cancelled(progress) && poll(&(struct pollfd){terminal, POLLIN}, 1, CANCEL_POLL_MS) == 0)
        continue;
    char line[64] = "";
    bool agreed =
        !rs_progress_cancelled(progress) && read(terminal, line, sizeof line) > 0 && (*line == 'y' || *line == 'Y');
    close(terminal);
    return agreed;
}

static rs_source *connect_to(const char *name, const rs_arguments *arguments, const rs_store_options *options,
                             rs_progress *progress, rs_error *error)
{
    rs_arena texts = {0};
    const char *words[2 * RS_COUNT(rs_opening_options)] = {0};
    size_t count = 0;
    for (const rs_option *option = rs_opening_options; option->name; option++) {
        if (rs_arguments_has(arguments, option->name))
            words[count++] = rs_arena_format(&texts, "--%s", option->name);
        if (rs_arguments_text(arguments, option->name))
            words[count++] = rs_arguments_text(arguments, option->name);
    }
    const char *shell = rs_arguments_text(arguments, "remote-shell");
    const char *program = rs_arguments_text(arguments, "remote-program");
    rs_remote_options remote = {shell,
                                program,
                                words,
                                options->code_folder,
                                options->read.by_thread,
                                rs_arguments_has(arguments, "build-index") ? NULL : ask_in_terminal};
    rs_source *source = rs_source_connect(name, &remote, progress, error);
    rs_arena_release(&texts);
    return source;
}

rs_source *rs_opening_run(const char *path, const rs_arguments *arguments, rs_progress *progress, rs_error *error)
{
    rs_store_options options;
    if (!rs_opening_read(arguments, &options, error) || !check_ending(path, error))
        return NULL;
    bool remote = rs_is_address(path);
    /* A bar gets no such stage, since it would draw over the prompt. */
    if (remote)
        rs_progress_stage(progress, "logging in: any password is asked for in the terminal", 0, 0);
    rs_progress own = {0};
    rs_bar *bar = progress ? NULL : rs_bar_create(&own);
    progress = progress ? progress : &own;
    rs_source *source = remote ? connect_to(path, arguments, &options, progress, error)
                               : rs_source_open(path, &options, progress, error);
    rs_bar_destroy(&bar);
    return source;
}

bool rs_opening_run_by_thread(rs_source **source, rs_progress *progress, rs_error *error)
{
    rs_progress own = {0};
    rs_bar *bar = progress ? NULL : rs_bar_create(&own);
    bool opened = rs_source_reopen_by_thread(source, progress ? progress : &own, error);
    rs_bar_destroy(&bar);
    return opened;
}
