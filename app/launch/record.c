#include "app/launch/record.h"

#include <unistd.h>

#include "app/cli/say.h"
#include "app/launch/child.h"
#include "app/launch/place.h"
#include "app/launch/preload.h"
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

static void keep(rs_place *place, const rs_log_catalog *catalog, const char *path)
{
    uint64_t gave_up = 0;
    for (size_t index = 0; index < catalog->streams.count; index++)
        gave_up += (catalog->streams.items[index].flags & RS_LOG_GAVE_UP) != 0;
    if (gave_up > 0)
        rs_say("recording stopped early on %s thread%s, for lack of room. %s has their calls up to then.",
               rs_label_count(gave_up).text, rs_plural(gave_up), path);
    rs_error error = {0};
    if (!rs_place_pack(place, catalog, &error))
        rs_say("%s stays an uncompressed folder, which opens all the same: %s.", path, error.message);
}

static bool conclude(const rs_record_request *request, rs_place *place, rs_record_outcome *outcome, rs_error *error)
{
    char *note = rs_place_note(place);
    rs_log_catalog catalog = {0};
    bool recorded = rs_log_live_open(place->folder, &catalog, error) &&
                    (catalog.streams.count > 0 || explain_nothing(request, note, outcome->status, error));
    if (recorded) {
        if (note)
            rs_say("%s.", note);
        outcome->rank_count = catalog.rank_count;
        outcome->facts = catalog.facts;
        keep(place, &catalog, request->path);
    }
    rs_log_catalog_release(&catalog);
    free(note);
    return recorded;
}

static bool record_in_place(const rs_record_request *request, rs_preload *preload, const rs_held_signals *signals,
                            rs_record_outcome *outcome, rs_error *error)
{
    rs_place place;
    if (!rs_place_claim(&place, request->path, request->force, error))
        return false;
    if (request->starting)
        request->starting(request);
    rs_preload_configure(preload, request, place.folder);
    bool recorded = rs_child_run(request->launch, preload->settings.items, signals, &outcome->status, error) &&
                    conclude(request, &place, outcome, error);
    if (!recorded)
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
