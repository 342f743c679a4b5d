/* Paje, as SimGrid, StarPU and EZTrace write it: states on containers, variables, events and links. */
#include <math.h>

#include "trace/formats/formats.h"
#include "trace/formats/paje/containers.h"
#include "trace/import/halves.h"

typedef struct variable {
    uint32_t counter; /* from 1 */
    double value;
} variable;

typedef struct reader {
    rs_import *import;
    rs_paje_header header;
    rs_paje_world world;
    rs_halves links;
    rs_map variables; /* by container and type */
    rs_time unit;
    rs_time end;
} reader;

static bool recognise(const rs_format_sample *file)
{
    const char *text = rs_sample_text(file);
    return (*text == '%' || *text == '#') && strstr(text, "EventDef") && strstr(text, "Paje");
}

/* SimGrid writes seconds, and StarPU and EZTrace milliseconds. Each shows in its first definitions. */
static rs_time guess_unit(const char *path)
{
    static const char *const signs_of_milliseconds[] = {"StarPU", "Memory Node", "EZTrace", "CT_Process", "ST_Thread"};
    rs_format_sample file;
    if (!rs_sample_take(&file, path, &(rs_error){0}) || strcasestr(rs_sample_text(&file), "SimGrid"))
        return RS_SECOND;
    for (size_t index = 0; index < RS_COUNT(signs_of_milliseconds); index++)
        if (strcasestr(rs_sample_text(&file), signs_of_milliseconds[index]))
            return RS_MILLISECOND;
    return RS_SECOND;
}

/* EZTrace puts a prefix of its own before a function's name. */
static uint32_t region_of(reader *self, const char *name)
{
    static const char PREFIX[] = "STV_";
    bool prefixed = strncmp(name, PREFIX, strlen(PREFIX)) == 0 && strncmp(name + strlen(PREFIX), "MPI_", 4) == 0;
    return rs_import_named(self->import, prefixed ? name + strlen(PREFIX) : name);
}

static void take_state(reader *self, const rs_paje_record *record, rs_time time)
{
    rs_paje_type type = rs_paje_type_of(&self->world, record->fields[RS_PAJE_TYPE]);
    uint32_t container = rs_paje_container_of(&self->world, record->fields[RS_PAJE_CONTAINER]);
    uint32_t lane = rs_paje_lane_of(&self->world, container, &type);
    if (record->kind != RS_PAJE_PUSH_STATE)
        rs_import_pop(self->import, lane, time, record->kind != RS_PAJE_POP_STATE);
    if (record->kind == RS_PAJE_PUSH_STATE || record->kind == RS_PAJE_SET_STATE)
        rs_import_push(self->import, lane, time,
                       region_of(self, rs_paje_value_of(&self->world, type, record->fields[RS_PAJE_VALUE])));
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

static int64_t detail_of(const char *field, const char *value, const char *label)
{
    int64_t number;
    return rs_scan_integer(&field, &number) || rs_scan_labelled(value, label, &number) ? number : -1;
}

/* SimGrid draws its platform with links too, which take no time at the start. */
static void take_link(reader *self, const rs_paje_record *record, rs_time time)
{
    const char *const *fields = record->fields;
    rs_paje_type type = rs_paje_type_of(&self->world, fields[RS_PAJE_TYPE]);
    const char *value = rs_paje_value_of(&self->world, type, fields[RS_PAJE_VALUE]);
    if (strcmp(value, "topology") == 0 || strcmp(value, "G") == 0)
        return;
    uint64_t scope = rs_hash_mix(type.identity, rs_paje_container_of(&self->world, fields[RS_PAJE_CONTAINER]));
    rs_halves_add(&self->links, (rs_half){rs_hash_text(scope, fields[RS_PAJE_KEY]),
                                          time,
                                          record->kind == RS_PAJE_END_LINK,
                                          rs_paje_container_of(&self->world, fields[RS_PAJE_LINK_END]),
                                          {detail_of(fields[RS_PAJE_SIZE], value, "len="),
                                           detail_of(fields[RS_PAJE_TAG], value, "tag=")}});
}

/* A link within a process is a message only from a container to itself; others move data between memories. */
static void join_link(void *context, const rs_half *start, const rs_half *end)
{
    reader *self = context;
    uint32_t sender = start ? rs_paje_link_lane(&self->world, start->lane) : 0;
    uint32_t receiver = end ? rs_paje_link_lane(&self->world, end->lane) : 0;
    if (sender == RS_NONE || receiver == RS_NONE)
        return;
    if (!start || !end) {
        rs_import_count(self->import, start ? RS_PROBLEM_UNMATCHED_SENDS : RS_PROBLEM_UNMATCHED_RECEIVES);
        return;
    }
    if (sender != receiver &&
        rs_import_lane_at(self->import, sender)->process == rs_import_lane_at(self->import, receiver)->process)
        return;
    rs_import_message(self->import, sender, (rs_window){start->time, end->time}, RS_NO_TIME,
                      (rs_transfer){receiver, (int32_t)RS_MAX(start->details[1], end->details[1]),
                                    RS_MAX(start->details[0], end->details[0])});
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
    const char *text = record->fields[RS_PAJE_TIME];
    rs_time time = rs_scan_time(text, strlen(text), self->unit);
    if (time == RS_NO_TIME)
        return false;
    rs_import_moment(self->import, RS_NONE, time);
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
        take_link(self, record, time);
    }
    return true;
}

static bool take_line(void *context, char *line)
{
    reader *self = context;
    if (*line == '#' || *line == '%')
        return *line == '#' || rs_paje_declare(&self->header, line);
    rs_paje_record record;
    if (!rs_paje_split(&self->header, line, &record))
        return false;
    if (record.kind == RS_PAJE_DEFINE_TYPE)
        rs_paje_define_type(&self->world, &record);
    if (record.kind == RS_PAJE_DEFINE_VALUE)
        rs_paje_define_value(&self->world, &record);
    return record.kind < RS_PAJE_CREATE || take_timed(self, &record);
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    rs_run_facts *facts = &import->definitions->facts;
    reader self = {
        import, {{0}}, rs_paje_world_for(import), {import}, RS_MAP_OF(variable), import->options->time_unit, INT64_MIN};
    if (self.unit == 0)
        self.unit = facts->guessed_unit = guess_unit(path);
    bool parsed = rs_importer_parse_lines(import, path, take_line, &self, error);
    parsed = rs_halves_join(&self.links, RS_HALVES_IN_ORDER, parsed ? join_link : NULL, &self, error) && parsed;
    facts->lacks |= RS_LACKS_POSTINGS;
    rs_paje_end_lanes(&self.world, self.end);
    rs_paje_header_release(&self.header);
    rs_paje_world_release(&self.world);
    rs_map_release(&self.variables);
    return parsed;
}

RS_IMPORTED_FORMAT(paje, "Paje", recognise, parse);
