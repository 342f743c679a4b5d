/* Reads the archive's marker file, which lies beside the anchor and which viewers write after the run. */
#include "trace/formats/otf2/collected.h"

typedef struct marking {
    const rs_otf2_collected *all;
    rs_definitions *definitions;
    rs_map categories; /* const char * */
    rs_arena memory;
} marking;

static OTF2_CallbackCode on_definition(void *user, OTF2_MarkerRef id, const char *group, const char *category,
                                       OTF2_MarkerSeverity severity)
{
    marking *self = user;
    *(const char **)rs_map_insert(&self->categories, id) = rs_arena_format(&self->memory, "%s", category);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_marker(void *user, OTF2_TimeStamp time, OTF2_TimeStamp duration, OTF2_MarkerRef id,
                                   OTF2_MarkerScope scope, uint64_t scope_id, const char *text)
{
    const marking *self = user;
    const char *const *category = rs_map_find(&self->categories, id);
    rs_marker_definition marker = {
        .time = rs_otf2_nanoseconds(self->all->archive, time),
        .rank = RS_NONE,
        .name = *text || !category ? text : *category,
    };
    if (scope == OTF2_MARKER_SCOPE_LOCATION)
        marker.rank = rs_otf2_rank_of_scope(self->all, OTF2_SCOPE_LOCATION, scope_id);
    if (scope == OTF2_MARKER_SCOPE_LOCATION_GROUP)
        marker.rank = rs_otf2_rank_of_scope(self->all, OTF2_SCOPE_LOCATION_GROUP, scope_id);
    rs_definitions_marker(self->definitions, marker);
    return OTF2_CALLBACK_SUCCESS;
}

static bool read_file(marking *self, OTF2_Reader *reader)
{
    OTF2_MarkerReader *file = OTF2_Reader_GetMarkerReader(reader);
    if (!file)
        return false;
    OTF2_MarkerReaderCallbacks *callbacks = OTF2_MarkerReaderCallbacks_New();
    OTF2_MarkerReaderCallbacks_SetDefMarkerCallback(callbacks, on_definition);
    OTF2_MarkerReaderCallbacks_SetMarkerCallback(callbacks, on_marker);
    uint64_t count;
    bool read = OTF2_Reader_RegisterMarkerCallbacks(reader, file, callbacks, self) == OTF2_SUCCESS &&
                OTF2_Reader_ReadAllMarkers(reader, file, &count) == OTF2_SUCCESS;
    OTF2_MarkerReaderCallbacks_Delete(callbacks);
    OTF2_Reader_CloseMarkerReader(reader, file);
    return read;
}

void rs_otf2_read_markers(const rs_otf2_collected *all, OTF2_Reader *reader, rs_definitions *definitions)
{
    marking self = {all, definitions, RS_MAP_OF(const char *)};
    rs_otf2_file_state state = rs_otf2_check_file(rs_arena_format(&self.memory, "%s.marker", all->archive->stem));
    if (state == RS_OTF2_CUT || (state == RS_OTF2_WHOLE && !read_file(&self, reader)))
        definitions->problems[RS_PROBLEM_LOST_MARKERS]++;
    rs_map_release(&self.categories);
    rs_arena_release(&self.memory);
}
