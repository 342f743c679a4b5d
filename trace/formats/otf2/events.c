/* Reads one location at a time, which needs no buffer for each rank and is faster than the library's merging reader. */
#include <inttypes.h>

#include "trace/formats/otf2/records.h"

/* At each event the library searches the locations that its reader has seen, so a reader is replaced after this many.
 */
enum { LOCATIONS_A_READER = 16 };

typedef struct cursor {
    rs_otf2_translator translator;
    OTF2_EvtReaderCallbacks *callbacks;
    OTF2_Reader *reader;
    unsigned locations_read;
} cursor;

void *rs_otf2_open_cursor(void *trace)
{
    cursor *opened = RS_NEW(cursor, 1);
    opened->translator.archive = trace;
    opened->callbacks = rs_otf2_create_callbacks();
    return opened;
}

void rs_otf2_close_cursor(void *state)
{
    cursor *closing = state;
    if (closing->reader)
        OTF2_Reader_Close(closing->reader);
    OTF2_EvtReaderCallbacks_Delete(closing->callbacks);
    free(closing);
}

static bool renew_reader(cursor *self)
{
    if (self->locations_read++ % LOCATIONS_A_READER != 0 && self->reader)
        return true;
    if (self->reader)
        OTF2_Reader_Close(self->reader);
    self->reader = rs_otf2_open_reader(self->translator.archive->anchor);
    return self->reader && OTF2_Reader_OpenDefFiles(self->reader) == OTF2_SUCCESS &&
           OTF2_Reader_OpenEvtFiles(self->reader) == OTF2_SUCCESS;
}

/* They hold the mappings of ids and the clock offsets, which the library then applies. */
static bool read_local_definitions(cursor *self, uint64_t id)
{
    char *path = rs_text_new("%s/%" PRIu64 ".def", self->translator.archive->stem, id);
    rs_otf2_file_state state = rs_otf2_check_file(path);
    free(path);
    if (state != RS_OTF2_WHOLE)
        return state == RS_OTF2_MISSING;
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(self->reader, id);
    if (!definitions)
        return false;
    uint64_t count;
    OTF2_ErrorCode code = OTF2_Reader_ReadAllLocalDefinitions(self->reader, definitions, &count);
    OTF2_Reader_CloseDefReader(self->reader, definitions);
    return code == OTF2_SUCCESS;
}

static bool read_events(cursor *self, uint64_t id, uint64_t limit)
{
    OTF2_EvtReader *events = limit > 0 ? OTF2_Reader_GetEvtReader(self->reader, id) : NULL;
    if (!events)
        return false;
    uint64_t count;
    OTF2_Reader_RegisterEvtCallbacks(self->reader, events, self->callbacks, &self->translator);
    OTF2_ErrorCode code = OTF2_Reader_ReadLocalEvents(self->reader, events, limit, &count);
    OTF2_Reader_CloseEvtReader(self->reader, events);
    return code == OTF2_SUCCESS || code == OTF2_ERROR_INTERRUPTED_BY_CALLBACK;
}

bool rs_otf2_read_location(void *state, uint64_t handle, rs_event_sink *sink, rs_error *error)
{
    cursor *self = state;
    const rs_otf2_archive *archive = self->translator.archive;
    const rs_otf2_location *location = &archive->locations.items[handle];
    if (!renew_reader(self) || OTF2_Reader_SelectLocation(self->reader, location->id) != OTF2_SUCCESS)
        return rs_fail(error, "cannot read %s any more. Check that it is still there", archive->anchor);

    rs_otf2_translator_begin(&self->translator, location->rank, sink);
    char *path = rs_text_new("%s/%" PRIu64 ".evt", archive->stem, location->id);
    rs_otf2_file_state file = rs_otf2_check_file(path);
    if (file == RS_OTF2_MISSING) {
        if (location->has_events)
            rs_otf2_report(&self->translator, RS_PROBLEM_MISSING_STREAMS);
    } else {
        uint64_t limit = file == RS_OTF2_CUT ? rs_otf2_count_whole_events(path, archive->event_chunk_size) : UINT64_MAX;
        if (!read_local_definitions(self, location->id) || !read_events(self, location->id, limit) ||
            file == RS_OTF2_CUT)
            rs_otf2_report(&self->translator, RS_PROBLEM_CUT_STREAMS);
    }
    free(path);
    rs_otf2_translator_end(&self->translator);
    return true;
}
