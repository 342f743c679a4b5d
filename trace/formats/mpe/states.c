#include "trace/formats/mpe/states.h"

#include "base/text.h"
#include "trace/mpi/functions.h"

typedef struct meaning {
    uint32_t enters; /* regions, or 0 */
    uint32_t leaves;
    const char *name;
} meaning;

uint32_t rs_mpe_region(rs_import *import, const char *name)
{
    name = rs_past_blanks(name);
    rs_wire_name trimmed;
    size_t length = RS_MIN(strlen(name), sizeof trimmed.text - 1);
    while (length > 0 && rs_is_blank(name[length - 1]))
        length--;
    *(char *)mempcpy(trimmed.text, name, length) = '\0';
    if (strcmp(trimmed.text, "CLOG_Buffer_write2disk") == 0)
        return rs_import_region(import, (rs_region_definition){trimmed.text, "tracer", RS_ACTIVITY_TRACER});
    if (rs_mpi_is_bare_name(trimmed.text) || strcmp(trimmed.text, "MPE_Irecv_waited") == 0)
        return rs_import_region(import, (rs_region_definition){trimmed.text, "MPI", RS_ACTIVITY_MPI});
    return rs_import_named(import, trimmed.text);
}

rs_mpe_states rs_mpe_states_for(rs_import *import)
{
    return (rs_mpe_states){import, RS_MAP_OF(meaning)};
}

void rs_mpe_states_release(rs_mpe_states *states)
{
    rs_map_release(&states->events);
}

static meaning *meaning_of(rs_mpe_states *states, int32_t event)
{
    return rs_map_insert(&states->events, (uint32_t)event);
}

void rs_mpe_define_state(rs_mpe_states *states, int32_t start, int32_t end, const char *name)
{
    uint32_t region = rs_mpe_region(states->import, name);
    meaning_of(states, start)->enters = region;
    meaning_of(states, end)->leaves = region;
}

void rs_mpe_define_event(rs_mpe_states *states, int32_t event, const char *name)
{
    meaning *known = meaning_of(states, event);
    if (!known->name && *name)
        known->name = rs_arena_text(&states->import->texts, name, strnlen(name, RS_MARKER_NAME_LIMIT));
}

uint32_t rs_mpe_take_event(rs_mpe_states *states, uint32_t lane, rs_time time, int32_t event)
{
    const meaning *known = rs_map_find(&states->events, (uint32_t)event);
    if (!known && event >= states->start_parity && event < states->guessed_below) {
        int32_t start = event - (event % 2 != states->start_parity);
        rs_label name;
        snprintf(name.text, sizeof name.text, "state %d", start);
        rs_mpe_define_state(states, start, start + 1, name.text);
        known = meaning_of(states, event);
    }
    if (known && known->leaves)
        rs_import_leave(states->import, lane, time, known->leaves);
    if (known && known->enters)
        rs_import_enter(states->import, lane, time, known->enters);
    if (known && (known->enters || known->leaves))
        return known->enters ? known->enters : RS_NONE;
    if (known && known->name)
        rs_import_marker(states->import, lane, time, known->name, false);
    else
        rs_import_moment(states->import, lane, time);
    return RS_NONE;
}

void rs_mpe_take_raw(rs_mpe_states *states, uint32_t lane, rs_time time, int32_t event, int32_t data, const char *text)
{
    rs_import *import = states->import;
    if (event != RS_MPE_SEND && event != RS_MPE_RECEIVE) {
        rs_mpe_take_event(states, lane, time, event);
        return;
    }
    /* MPI_PROC_NULL. */
    if (data < 0) {
        rs_import_moment(import, lane, time);
        return;
    }
    int64_t tag = -1;
    int64_t bytes = -1;
    if (rs_scan_integer(&text, &tag))
        rs_scan_integer(&text, &bytes);
    rs_import_transfer(import, lane, time, RS_IN_TURN, event == RS_MPE_SEND ? RS_EVENT_SEND : RS_EVENT_RECEIVE,
                       (rs_transfer){rs_import_lane(import, (uint32_t)data, 0), (int32_t)tag, bytes});
}
