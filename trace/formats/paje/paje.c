/* Paje, as SimGrid, StarPU and EZTrace write it: states on containers, variables, events and links. */
#include <math.h>

#include "trace/formats/formats.h"
#include "trace/formats/paje/links.h"
#include "trace/import/ahead.h"

typedef struct variable {
    uint32_t counter; /* from 1 */
    double value;
} variable;

/* What the thread that cuts lines works with. */
typedef struct cutter {
    _Alignas(64) rs_paje_header header;
    rs_time unit;
} cutter;

typedef struct reader {
    cutter cutting;
    rs_import *import;
    rs_paje_world world;
    rs_paje_links links;
    rs_map variables; /* by container and type */
    rs_time end;
} reader;

static bool recognise(const rs_format_sample *file)
{
    const char *text = rs_sample_text(file);
    return (*text == '%' || *text == '#') && strstr(text, "EventDef") && strstr(text, "Paje");
}

/* SimGrid writes seconds, and StarPU and EZTrace milliseconds. Each shows in its first definitions. */
static rs_time guess_unit(const char *head)
{
    static const char *const signs_of_milliseconds[] = {"StarPU", "Memory Node", "EZTrace", "CT_Process", "ST_Thread"};
    for (size_t index = 0; index < RS_COUNT(signs_of_milliseconds); index++)
        if (strcasestr(head, signs_of_milliseconds[index]))
            return RS_MILLISECOND;
    return RS_SECOND;
}

/* EZTrace puts a prefix of its own before a function's name. */
static uint32_t region_of(reader *self, const char *name)
{
    static const char PREFIX[] = "STV_";
    static const char *const idle[] = {"Idle", "Sleeping", "Blocked"};
    for (size_t index = 0; index < RS_COUNT(idle); index++)
        if (*name == *idle[index] && strcmp(name, idle[index]) == 0)
            return rs_import_region(self->import, (rs_region_definition){name, RS_STATE_GROUP, RS_ACTIVITY_TRACER});
    bool prefixed = strncmp(name, PREFIX, strlen(PREFIX)) == 0 && strncmp(name + strlen(PREFIX), "MPI_", 4) == 0;
    return rs_import_named(self->import, prefixed ? name + strlen(PREFIX) : name);
}

static void take_state(reader *self, const rs_paje_record *record, rs_time time)
{
    rs_paje_type type = rs_paje_type_of(&self->world, record->fields[RS_PAJE_TYPE]);
    uint32_t container = rs_paje_container_of(&self->world, record->fields[RS_PAJE_CONTAINER]);
    uint32_t lane = rs_paje_lane_of(&self->world, container, &type);
    if (record->kind != RS_PAJE_PUSH_STATE) {
        rs_paje_note_state(&self->links, lane, time, RS_NONE);
        rs_import_pop(self->import, lane, time, record->kind != RS_PAJE_POP_STATE);
    }
    if (record->kind == RS_PAJE_PUSH_STATE || record->kind == RS_PAJE_SET_STATE) {
        uint32_t region = region_of(self, rs_paje_value_of(&self->world, type, record->fields[RS_PAJE_VALUE]));
        rs_paje_note_state(&self->links, lane, time, region);
        rs_import_push(self->import, lane, time, region);
    }
}

static bool take_variable(reader *self, const rs_paje_record *record, rs_time time)
{
    double value = rs_scan_real(record->fields[RS_PAJE_VALUE]);
    if (isnan(value))
        return strcasestr(record->fields[RS_PAJE_VALUE], "nan") || strcasestr(record->fields[RS_PAJE_VALUE], "inf");
    rs_paje_type type = rs_paje_type_of(&self->world, record->fields[RS_PAJE_TYPE]);
    uint32_t container = rs_paje_container_of(&self->world, record->fields[RS_PAJE_CONTAINER]);
    variable *own = rs_map_insert(&self->variables, rs_hash_mix(type.identity, container));
    if (own->counter == 0)
        own->counter =
            1 + rs_definitions_counter(self->import->definitions,
                                       (rs_counter_definition){type.name, "", RS_COUNTER_LEVEL, RS_TIMING_UNTIL_NEXT});
    if (record->kind != RS_PAJE_SET_VARIABLE)
        value = own->value + (record->kind == RS_PAJE_ADD_VARIABLE ? value : -value);
    own->value = value;
    rs_import_counter(self->import, rs_paje_lane_of(&self->world, container, NULL), time, own->counter - 1, value,
                      container);
    return true;
}

static void take_event(reader *self, const rs_paje_record *record, rs_time time)
{
    rs_paje_type type = rs_paje_type_of(&self->world, record->fields[RS_PAJE_TYPE]);
    uint32_t container = rs_paje_container_of(&self->world, record->fields[RS_PAJE_CONTAINER]);
    rs_import_marker(self->import, rs_paje_lane_of(&self->world, container, NULL), time,
                     rs_paje_value_of(&self->world, type, record->fields[RS_PAJE_VALUE]), false);
}

static bool take_timed(reader *self, const rs_paje_record *record)
{
    rs_time time = record->time;
    if (!rs_import_moment(self->import, RS_NONE, time))
        return true;
    self->end = RS_MAX(self->end, time);
    if (record->kind == RS_PAJE_CREATE) {
        rs_paje_create(&self->world, record);
    } else if (record->kind == RS_PAJE_DESTROY) {
        uint32_t container = rs_paje_container_of(&self->world, record->fields[RS_PAJE_NAME]);
        self->world.containers.items[container].destroyed = time;
    } else if (record->kind <= RS_PAJE_RESET_STATE) {
        take_state(self, record, time);
    } else if (record->kind == RS_PAJE_EVENT) {
        take_event(self, record, time);
    } else if (record->kind <= RS_PAJE_SUBTRACT_VARIABLE) {
        return take_variable(self, record, time);
    } else {
        rs_paje_take_link(&self->links, record, time);
    }
    return true;
}

static bool cut_line(void *context, char *line, void *made)
{
    cutter *self = &((reader *)context)->cutting;
    rs_paje_record *record = made;
    record->kind = RS_PAJE_OTHER;
    if (*line == '#' || *line == '%')
        return *line == '#' || rs_paje_declare(&self->header, line);
    if (!rs_paje_split(&self->header, line, record))
        return false;
    const char *time = record->fields[RS_PAJE_TIME];
    record->time = record->kind < RS_PAJE_CREATE ? 0 : rs_scan_time(time, strlen(time), self->unit);
    return record->time != RS_NO_TIME;
}

static bool take_record(void *context, const void *cut)
{
    reader *self = context;
    const rs_paje_record *record = cut;
    if (record->kind == RS_PAJE_DEFINE_TYPE)
        rs_paje_define_type(&self->world, record);
    if (record->kind == RS_PAJE_DEFINE_VALUE)
        rs_paje_define_value(&self->world, record);
    return record->kind < RS_PAJE_CREATE || take_timed(self, record);
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    rs_run_facts *facts = &import->definitions->facts;
    rs_format_sample file;
    const char *head = rs_sample_take(&file, path, &(rs_error){0}) ? rs_sample_text(&file) : "";
    reader self = {
        .import = import,
        .world = rs_paje_world_for(import),
        .variables = RS_MAP_OF(variable),
        .cutting.unit = import->options->time_unit,
        .end = INT64_MIN,
    };
    self.links = rs_paje_links_for(&self.world, head);
    facts->simulated |= self.links.simgrid;
    if (self.cutting.unit == 0 && self.links.simgrid)
        self.cutting.unit = RS_SECOND;
    if (self.cutting.unit == 0)
        self.cutting.unit = facts->guessed_unit = guess_unit(head);
    bool parsed = rs_importer_parse_ahead(
        import, path, &(rs_line_stages){sizeof(rs_paje_record), cut_line, take_record, &self}, error);
    parsed = rs_paje_finish_links(&self.links, parsed, error);
    facts->lacks |= RS_LACKS_POSTINGS;
    rs_paje_end_lanes(&self.world, self.end);
    rs_paje_header_release(&self.cutting.header);
    rs_paje_world_release(&self.world);
    rs_map_release(&self.variables);
    return parsed;
}

RS_IMPORTED_FORMAT(paje, "Paje", recognise, parse);
