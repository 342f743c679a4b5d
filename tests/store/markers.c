/* Markers, from a recording and from an OTF2 archive to the query. */
#include <criterion/criterion.h>
#include <otf2/otf2.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/scratch.h"
#include "tests/support/script.h"

static void mark(script *run, size_t location, rs_time time, const char *name)
{
    script_event(run, location, time, (rs_event){.kind = RS_EVENT_MARKER, .name = name});
}

Test(markers, a_column_gives_its_first_and_counts_the_others)
{
    char long_name[2 * RS_MARKER_NAME_LIMIT] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    script run = script_begin(2);
    mark(&run, 1, 1000, "begin");
    mark(&run, 1, 1520, long_name);
    mark(&run, 0, 1510, "middle");
    mark(&run, 0, 2000, "end");
    script_open(&run, NULL);

    rs_answer *all = script_ask(&run, (rs_query){RS_QUERY_MARKERS, {0, 1001}, .columns = 1001});
    cr_assert_eq(all->markers.count, 4);
    cr_assert_eq(all->markers.items[2].time, 520);
    cr_assert_eq(all->markers.items[2].location, 1);
    cr_assert_eq(strlen(all->markers.items[2].name), RS_MARKER_NAME_LIMIT);
    rs_answer *few = script_ask(&run, (rs_query){RS_QUERY_MARKERS, {100, 1000}, .columns = 3});
    cr_assert_eq(few->markers.count, 1);
    cr_assert_str_eq(few->markers.items[0].name, "middle");
    cr_assert_eq(few->markers.items[0].others, 1);
    rs_answer_destroy(&all);
    rs_answer_destroy(&few);
    script_release(&run);
}

Test(markers, those_beyond_a_location_s_share_are_counted)
{
    enum { RANKS = 1024, SHARE = RS_MARKER_LIMIT / RANKS };
    script run = script_begin(RANKS);
    for (rs_time time = 0; time < SHARE + 3; time++)
        mark(&run, 7, time, "step");
    script_open(&run, NULL);
    cr_assert_eq(rs_source_summary(run.source)->problems[RS_PROBLEM_LOST_MARKERS], 3);
    script_release(&run);
}

static OTF2_FlushType always_flush(void *user, OTF2_FileType type, OTF2_LocationRef location, void *caller, bool last)
{
    return OTF2_FLUSH;
}

/* Two ranks with locations 10 and 11, which last from 1 to 2 ms on a clock of microseconds. */
static void write_run(OTF2_Archive *archive)
{
    OTF2_Archive_OpenEvtFiles(archive);
    OTF2_GlobalDefWriter *definitions = OTF2_Archive_GetGlobalDefWriter(archive);
    OTF2_GlobalDefWriter_WriteClockProperties(definitions, 1000000, 1000, 1000, OTF2_UNDEFINED_TIMESTAMP);
    OTF2_GlobalDefWriter_WriteString(definitions, 0, "name");
    for (uint32_t rank = 0; rank < 2; rank++) {
        OTF2_GlobalDefWriter_WriteLocationGroup(definitions, rank, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                                OTF2_UNDEFINED_SYSTEM_TREE_NODE, OTF2_UNDEFINED_LOCATION_GROUP);
        OTF2_GlobalDefWriter_WriteLocation(definitions, 10 + rank, 0, OTF2_LOCATION_TYPE_CPU_THREAD, 2, rank);
        OTF2_EvtWriter *events = OTF2_Archive_GetEvtWriter(archive, 10 + rank);
        OTF2_EvtWriter_MeasurementOnOff(events, NULL, 1000, OTF2_MEASUREMENT_ON);
        OTF2_EvtWriter_MeasurementOnOff(events, NULL, 2000, OTF2_MEASUREMENT_ON);
        OTF2_Archive_CloseEvtWriter(archive, events);
    }
    OTF2_Archive_CloseEvtFiles(archive);
}

static void write_marked_archive(const char *folder)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    OTF2_Archive *archive = OTF2_Archive_Open(folder, "run", OTF2_FILEMODE_WRITE, RS_MIB, RS_MIB, OTF2_SUBSTRATE_POSIX,
                                              OTF2_COMPRESSION_NONE);
    OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive);
    write_run(archive);
    OTF2_MarkerWriter *markers = OTF2_Archive_GetMarkerWriter(archive);
    OTF2_MarkerWriter_WriteDefMarker(markers, 0, "user", "phase", OTF2_SEVERITY_NONE);
    OTF2_MarkerWriter_WriteMarker(markers, 1700, 0, 0, OTF2_MARKER_SCOPE_LOCATION, 11, "checkpoint");
    OTF2_MarkerWriter_WriteMarker(markers, 1200, 50, 0, OTF2_MARKER_SCOPE_GLOBAL, 0, "");
    OTF2_Archive_CloseMarkerWriter(archive, markers);
    cr_assert_eq(OTF2_Archive_Close(archive), OTF2_SUCCESS);
}

Test(markers, an_archive_s_file_is_read_unless_it_is_cut)
{
    script run = {.path = scratch_path("marked"), .ranks = rs_rank_set_all(2)};
    write_marked_archive(run.path);
    script_open(&run, NULL);
    rs_answer *answer = script_ask(&run, (rs_query){RS_QUERY_MARKERS, {0, RS_MILLISECOND}, .columns = 100});
    cr_assert_eq(answer->markers.count, 2);
    const rs_marker *found = answer->markers.items;
    cr_assert(found[0].time == 200 * RS_MICROSECOND && found[0].location == RS_NONE);
    cr_assert_str_eq(found[0].name, "phase");
    cr_assert(found[1].time == 700 * RS_MICROSECOND && found[1].location == 1);
    cr_assert_str_eq(found[1].name, "checkpoint");
    rs_answer_destroy(&answer);

    cr_assert_eq(truncate(scratch_path("marked/run.marker"), 40), 0);
    script_open(&run, NULL);
    cr_assert_eq(rs_source_summary(run.source)->problems[RS_PROBLEM_LOST_MARKERS], 1);
    script_release(&run);
}
