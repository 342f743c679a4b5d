#include <dirent.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

#include "app/cli/bar.h"
#include "app/cli/filters.h"
#include "app/cli/interruption.h"
#include "app/cli/say.h"
#include "app/commands/command.h"
#include "trace/export/export.h"

/* The part of the work that is reading the index. */
static const double READING_SHARE = 0.3;

enum { LOOKOUT_PERIOD = 10 * RS_MILLISECOND };

static const char FORMATS[] = "rks, otf2, chrome or sddf";

static const rs_option options[] = {
    {"output", 'o', "OUT", "the file to write; for otf2, a folder"},
    {"format", 0, "NAME", "rks, otf2, chrome or sddf (by default as OUT ends: .rks, .otf2 or /, .json, .sddf)"},
    {"force", 0, NULL, "replace an existing recording or OTF2 folder"},
    {0},
};

static const rs_exporter *choose_exporter(const char *name, const char *path, rs_error *error)
{
    const rs_exporter *exporter = name ? NULL : rs_exporter_for(path);
    for (size_t index = 0; name && rs_exporter_at(index); index++)
        if (strcmp(rs_exporter_at(index)->name, name) == 0)
            exporter = rs_exporter_at(index);
    if (!exporter && name)
        rs_error_set(error, RS_ERROR_USAGE, "there is no format '%s'; --format takes %s", name, FORMATS);
    else if (!exporter)
        rs_error_set(error, RS_ERROR_USAGE, "the name %s implies no format. Add --format with %s", path, FORMATS);
    else if (!exporter->compresses && *rs_export_compression(path))
        rs_error_set(error, RS_ERROR_USAGE, "only chrome and sddf are compressed by their ending. Take %s off %s",
                     rs_export_compression(path), path);
    else
        return exporter;
    return NULL;
}

static bool lies_in(const char *inner, const char *outer)
{
    size_t length = strlen(outer);
    return strncmp(inner, outer, length) == 0 && (inner[length] == '\0' || inner[length] == '/');
}

static bool overlaps(const char *trace, const char *path)
{
    char *one = realpath(trace, NULL);
    char *other = realpath(path, NULL);
    bool found = one && other && (lies_in(one, other) || lies_in(other, one));
    free(one);
    free(other);
    return found;
}

static bool is_empty(const char *path, const struct stat *status)
{
    DIR *folder = S_ISDIR(status->st_mode) ? opendir(path) : NULL;
    if (!folder)
        return status->st_size == 0;
    const struct dirent *entry;
    do
        entry = readdir(folder);
    while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    closedir(folder);
    return !entry;
}

static bool check_output(const rs_exporter *exporter, const char *trace, const char *path, bool force, rs_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return true;
    if (overlaps(trace, path))
        return rs_fail(error, "writing %s would destroy %s, which is being read. Name another output with -o", path,
                       trace);
    if (exporter->owns && !exporter->owns(path))
        return rs_fail(error, "%s exists and holds something other than an %s trace, so even --force leaves it. %s",
                       path, exporter->name, "Name another output with -o");
    bool is_precious = !is_empty(path, &status) && (exporter->owns || rs_exporter_recording.owns(path));
    return force || !is_precious ||
           rs_fail(error, "%s exists. Replace it with --force, or name another output with -o", path);
}

static void say_losses(const rs_study *study, const rs_excerpt *excerpt)
{
    const rs_summary *summary = rs_source_summary(study->source);
    uint32_t last = study->ranks.count - 1;
    uint32_t highest = rs_rank_set_at(rs_rank_set_rising(&study->ranks), last);
    if (highest != last)
        rs_say("The ranks are numbered anew from 0, in their order: rank %u is now rank %u.", highest, last);
    uint64_t severed = rs_excerpt_severed_messages(excerpt);
    if (severed > 0)
        rs_say("Left out: %s message%s with one end outside the cut.", rs_label_count(severed).text,
               rs_plural(severed));
    uint64_t unmatched =
        summary->problems[RS_PROBLEM_UNMATCHED_SENDS] + summary->problems[RS_PROBLEM_UNMATCHED_RECEIVES];
    if (unmatched > 0 || summary->problems[RS_PROBLEM_INCOMPLETE_COLLECTIVES] > 0)
        rs_say("Left out: sends and receives without a partner, and collectives that not every member entered.");
    if (summary->counted_calls > 0)
        rs_say("Left out: calls of which only totals were recorded.");
    if (summary->site_count > 0)
        rs_say("Left out: the call sites of MPI calls.");
}

static bool read_excerpt(void *excerpt, size_t location, rs_event_sink *sink, rs_error *error)
{
    return rs_excerpt_read(excerpt, location, sink, error);
}

/* An OTF2 folder has a name while it is written, so a signal cancels the work, which removes it. */
typedef struct lookout {
    rs_interruption interruption;
    rs_progress progress;
    pthread_t thread;
} lookout;

static void *look_out(void *context)
{
    lookout *self = context;
    while (!rs_progress_cancelled(&self->progress))
        if (!rs_interruption_sleep(&self->interruption, LOOKOUT_PERIOD))
            self->progress.cancelled = true;
    return NULL;
}

static bool write_cut(const rs_study *study, const rs_exporter *exporter, const char *path, rs_progress *progress,
                      rs_error *error)
{
    rs_bar *bar = rs_bar_create(progress);
    rs_excerpt_request request = {study->window, &study->ranks, study->filter, progress, READING_SHARE};
    rs_excerpt *excerpt = rs_source_excerpt(study->source, &request, error);
    bool written =
        excerpt &&
        rs_export(exporter, &(rs_export_job){path, rs_excerpt_definitions(excerpt), read_excerpt, excerpt, progress},
                  error);
    rs_bar_destroy(&bar);
    if (written) {
        say_losses(study, excerpt);
        rs_say("%s is written: %s of %s rank%s.", path, rs_label_time(study->window.to - study->window.from).text,
               rs_label_count(study->ranks.count).text, rs_plural(study->ranks.count));
    }
    rs_excerpt_destroy(&excerpt);
    return written;
}

static bool write_watched(const rs_study *study, const rs_exporter *exporter, const char *path, rs_error *error)
{
    lookout watch = {0};
    bool watched = exporter == &rs_exporter_otf2;
    if (watched) {
        rs_interruption_hold(&watch.interruption);
        watched = pthread_create(&watch.thread, NULL, look_out, &watch) == 0;
    }
    bool written = write_cut(study, exporter, path, &watch.progress, error);
    watch.progress.cancelled = true;
    if (watched)
        pthread_join(watch.thread, NULL);
    if (exporter == &rs_exporter_otf2)
        rs_interruption_release(&watch.interruption);
    return written;
}

static bool convert(const rs_arguments *arguments, rs_error *error)
{
    const char *trace = arguments->operands.items[0];
    const char *path = rs_arguments_text(arguments, "output");
    if (!path || !*path)
        return rs_fail_usage(error, "convert needs -o OUT, as in `rankscape %s`", rs_command_convert.example);
    const rs_exporter *exporter = choose_exporter(rs_arguments_text(arguments, "format"), path, error);
    rs_study study;
    if (!exporter || !check_output(exporter, trace, path, rs_arguments_has(arguments, "force"), error) ||
        !rs_study_open(&study, trace, arguments, RS_STUDY_ALL, NULL, error))
        return false;
    bool written = write_watched(&study, exporter, path, error);
    rs_study_release(&study);
    return written;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    return convert(arguments, error) ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

const rs_command rs_command_convert = {
    .name = "convert",
    .operands = "TRACE",
    .summary = "write a trace, or a cut of it, in another format",
    .description = "Writes any trace as a recording, as OTF2, as Chrome's JSON for Perfetto, or as Pablo's SDDF. With\n"
                   "--from, --to, --ranks or --filter it cuts a small trace from a large one. An OUT that ends in .gz\n"
                   "or .zst compresses chrome and sddf.",
    .example = "convert run.rks --from 2s --to 2.1s --ranks 0-15 -o cut.json",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = {options, rs_filter_options, rs_study_options},
    .run = run,
};
