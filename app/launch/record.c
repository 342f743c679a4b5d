#include "app/launch/record.h"

#include <unistd.h>

#include "app/cli/say.h"
#include "app/launch/child.h"
#include "app/launch/place.h"
#include "app/launch/preload.h"
#include "app/launch/team.h"
#include "base/clock.h"
#include "base/text.h"
#include "trace/log/live.h"

static bool explain_nothing(const rs_record_request *request, const char *note, int status, rs_error *error)
{
    if (note)
        return rs_fail(error, "nothing was recorded in %s: %s", request->path, note);
    if (status != 0)
        return rs_fail(error,
                       "nothing was recorded in %s: %s ended with status %d before any rank got through MPI_Init. "
                       "Check that the command runs without Rankscape",
                       request->path, request->launch[0], status);
    return rs_fail(error,
                   "nothing was recorded in %s: no process of %s called MPI_Init. Record an MPI program that is "
                   "linked dynamically",
                   request->path, request->launch[0]);
}

static uint64_t count_streams(const rs_log_catalog *catalog, uint32_t flag)
{
    uint64_t count = 0;
    for (size_t index = 0; index < catalog->streams.count; index++)
        count += (catalog->streams.items[index].flags & flag) != 0;
    return count;
}

static void say_losses(const rs_log_catalog *catalog, const char *path)
{
    uint64_t gave_up = count_streams(catalog, RS_LOG_GAVE_UP);
    uint64_t outgrew = count_streams(catalog, RS_LOG_OUTGREW);
    uint64_t missing = catalog->problems[RS_PROBLEM_MISSING_STREAMS];
    if (gave_up > 0)
        rs_say("recording stopped early on %s thread%s, for lack of room or of file descriptors. %s has their calls "
               "up to then.",
               rs_label_count(gave_up).text, rs_plural(gave_up), path);
    if (outgrew > 0)
        rs_say("%s thread%s reached --max-size, and kept only totals from then on.", rs_label_count(outgrew).text,
               rs_plural(outgrew));
    if (missing > 0)
        rs_say("%s rank%s recorded nothing. Check that the launcher passes LD_PRELOAD on, or put `rankscape record` "
               "after it.",
               rs_label_count(missing).text, rs_plural(missing));
}

static void keep(rs_place *place, const rs_log_catalog *catalog, const char *path, size_t late_spools)
{
    rs_error error = {0};
    if (late_spools > 0)
        rs_say("%s stays an uncompressed folder, since %zu spool%s not been copied to the end. Is a node down?", path,
               late_spools, late_spools == 1 ? " has" : "s have");
    else if (!rs_place_pack(place, catalog, &error))
        rs_say("%s stays an uncompressed folder, which opens all the same: %s.", path, error.message);
}

static bool conclude(const rs_record_request *request, rs_place *place, rs_record_outcome *outcome, rs_error *error)
{
    rs_time ended = rs_clock_time_of_day();
    size_t late_spools = rs_place_await_spools(place);
    rs_arena texts = {0};
    rs_place_notes notes = rs_place_read_notes(place, &texts);
    rs_log_catalog catalog = {0};
    bool recorded = rs_log_live_open(place->folder, &catalog, error) &&
                    (catalog.streams.count > 0 ||
                     explain_nothing(request, notes.count ? *notes.items : NULL, outcome->status, error));
    if (recorded) {
        if (catalog.problems[RS_PROBLEM_UNFINISHED_RANKS] > 0)
            catalog.facts.stopped = RS_CLAMP(ended - catalog.facts.time_of_day, 0, RS_TIME_LIMIT);
        for (size_t index = 0; index < notes.count; index++)
            rs_say("%s.", notes.items[index]);
        outcome->rank_count = catalog.rank_count;
        outcome->facts = catalog.facts;
        say_losses(&catalog, request->path);
        keep(place, &catalog, request->path, late_spools);
    }
    rs_log_catalog_release(&catalog);
    RS_ARRAY_RELEASE(notes);
    rs_arena_release(&texts);
    return recorded;
}

static bool record_in_place(const rs_record_request *request, rs_preload *preload, const rs_held_signals *signals,
                            rs_record_outcome *outcome, rs_error *error)
{
    rs_team team = rs_team_find(request->launch);
    rs_place place;
    if (!rs_team_take_place(team, &place, request->path, request->force, error))
        return false;
    if (request->starting)
        request->starting(request);
    rs_preload_configure(preload, request, place.folder);
    bool recorded = rs_child_run(preload->words.items, preload->settings.items, signals, &outcome->status, error);
    if (rs_team_leave(team, &place) && !(recorded = recorded && conclude(request, &place, outcome, error)))
        rs_place_give_back(&place);
    rs_place_release(&place);
    return recorded;
}

bool rs_record(const rs_record_request *request, rs_record_outcome *outcome, rs_error *error)
{
    *outcome = (rs_record_outcome){0};
    rs_preload preload = {0};
    rs_held_signals signals;
    rs_signals_hold(&signals);
    bool recorded = rs_preload_find(&preload, error) && record_in_place(request, &preload, &signals, outcome, error);
    rs_signals_release(&signals);
    rs_preload_release(&preload);
    if (!recorded && outcome->status == 0)
        outcome->status = EXIT_FAILURE;
    return recorded;
}

bool rs_record_example(const char *name, unsigned ranks, const char *path, rs_error *error)
{
    char *program = rs_companion_find("examples", name, error);
    if (!program)
        return false;
    char *count = rs_text_new("%u", ranks);
    /* The launcher of the MPI that we were built with, or on another machine one of its name. */
    const char *launcher = access(RS_MPIEXEC, X_OK) == 0 ? RS_MPIEXEC : basename(RS_MPIEXEC);
    char *launch[] = {(char *)launcher, "-n", count, program, NULL};
    rs_record_request request = {.path = path, .launch = launch, .force = true, .yield = true};
    rs_record_outcome outcome;
    bool recorded = rs_record(&request, &outcome, error) &&
                    (outcome.status == 0 || rs_fail(error, "%s ended with status %d", program, outcome.status));
    free(count);
    free(program);
    return recorded;
}
