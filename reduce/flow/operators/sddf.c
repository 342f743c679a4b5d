/* The records of an SDDF file as a table. */
#include <math.h>
#include <string.h>

#include "reduce/flow/columns.h"
#include "reduce/flow/operator.h"
#include "trace/formats/sddf/packets.h"
#include "trace/import/lines.h"
#include "trace/sample.h"

static const rs_option options[] = {
    {"file", 0, "PATH", "an ASCII SDDF file, from the pipeline's folder"},
    {"record", 0, "NAME", "the kind of record whose rows it gives (default: the first)"},
    {0},
};

typedef struct origin {
    const char *path;
    const char *record;
} origin;

typedef struct opened {
    rs_inflow *inflow;
    rs_sddf_reader *reader;
} opened;

static bool open_file(opened *file, const char *path, rs_error *error)
{
    rs_format_sample sample;
    if (!rs_sample_take(&sample, path, error))
        return false;
    if (!rs_sddf_begins(rs_sample_text(&sample)))
        return rs_fail(error, "%s is no ASCII SDDF, which begins with SDDFA", path);
    file->inflow = rs_inflow_open(path, NULL, error);
    file->reader = file->inflow ? rs_sddf_reader_create(file->inflow) : NULL;
    return file->reader;
}

static void close_file(opened *file)
{
    rs_sddf_reader_destroy(&file->reader);
    rs_inflow_destroy(&file->inflow);
}

/* An array is a text of its cells. */
static rs_column_type type_of(const rs_sddf_field *field)
{
    if (field->type == RS_SDDF_TEXT || field->dimensions > 0)
        return RS_COLUMN_TEXT;
    if (strcmp(field->unit, "s") == 0 || strcasecmp(field->unit, "seconds") == 0 || strcmp(field->name, "Seconds") == 0)
        return RS_COLUMN_TIME;
    if (strcmp(field->unit, "B") == 0 || strcasecmp(field->unit, "bytes") == 0)
        return RS_COLUMN_SIZE;
    return field->type == RS_SDDF_INTEGER ? RS_COLUMN_ID : RS_COLUMN_NUMBER;
}

/* "Processor Number" is processor_number, which a formula can name. */
static const char *column_name(const char *field, rs_arena *arena)
{
    char *name = rs_arena_format(arena, "%s%s", *field && !rs_is_digit(*field) ? "" : "_", field);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
        *letter = (char)(rs_is_digit(*letter) || (*letter >= 'a' && *letter <= 'z') ? *letter : '_');
    }
    return name;
}

static bool describe(rs_flow_node *node, origin *self, const opened *file, rs_arena *arena, rs_error *error)
{
    const rs_setting *wanted = rs_stanza_find(node->section, "record");
    rs_file_line place = wanted ? wanted->place : node->section->place;
    rs_choice choice = {.nearest.typed = wanted ? wanted->value : ""};
    for (rs_sddf_packet packet; (packet = rs_sddf_next(file->reader)).kind != RS_SDDF_END;) {
        if (packet.kind != RS_SDDF_DESCRIPTOR || (wanted && !rs_choice_offer(&choice, packet.descriptor->name)))
            continue;
        const rs_sddf_field *fields = packet.descriptor->fields;
        self->record = rs_arena_format(arena, "%s", packet.descriptor->name);
        for (const rs_sddf_field *field = fields; field < fields + packet.descriptor->count; field++)
            if (!rs_node_add_column(node, (rs_column){column_name(field->name, arena), type_of(field)}, place, error))
                return false;
        if (packet.descriptor->count > 0)
            return true;
    }
    return rs_fail_choice(error, place, &choice, "%s describes no record '%s'", self->path, choice.nearest.typed);
}

static bool plan(rs_flow_node *node, rs_arena *arena, rs_error *error)
{
    const rs_setting *name = rs_stanza_need(node->section, "file", error);
    if (!name)
        return false;
    origin *self = RS_ARENA_NEW(arena, origin, 1);
    node->plan = self;
    const char *slash = name->value[0] == '/' ? NULL : strrchr(name->place.file, '/');
    self->path = rs_arena_format(arena, "%.*s%s", slash ? (int)(slash + 1 - name->place.file) : 0, name->place.file,
                                 name->value);
    opened file = {0};
    bool planned = open_file(&file, self->path, error) ? describe(node, self, &file, arena, error)
                                                       : rs_error_locate(error, name->place);
    close_file(&file);
    return planned;
}

static bool emit(rs_flow_stage *stage, const char *const *values, rs_error *error)
{
    const rs_table *heading = &stage->node->heading;
    for (size_t column = 0; column < heading->columns.count; column++) {
        rs_column_type type = heading->columns.items[column].type;
        stage->row[column] = type == RS_COLUMN_TEXT ? (rs_value){.text = values[column]}
                                                    : rs_value_of(type, rs_scan_real(values[column]));
    }
    return rs_flow_emit(stage, stage->row, error);
}

/* A table with rows missing would give wrong sums without a word, so damage fails. */
static bool read_rows(rs_flow_stage *stage, const opened *file, rs_error *error)
{
    const origin *self = stage->node->plan;
    for (rs_sddf_packet packet; (packet = rs_sddf_next(file->reader)).kind != RS_SDDF_END;)
        if (packet.kind == RS_SDDF_DATA && strcmp(packet.descriptor->name, self->record) == 0 &&
            packet.descriptor->count == stage->node->heading.columns.count && !emit(stage, packet.values, error))
            return false;
    rs_sddf_damage damage = rs_sddf_damage_of(file->reader);
    if (damage.packets > 0 || damage.cut || rs_inflow_is_cut(file->inflow))
        return rs_fail(error, "%s:%llu: the record is %s. Mend it, or take it out", self->path,
                       (unsigned long long)damage.first_line,
                       damage.packets ? "not as its descriptor says" : "cut short");
    return rs_inflow_check(file->inflow, error);
}

static bool run(rs_flow_stage *stage, rs_error *error)
{
    const origin *self = stage->node->plan;
    opened file = {0};
    bool done = open_file(&file, self->path, error) && read_rows(stage, &file, error);
    close_file(&file);
    return done;
}

const rs_operator rs_operator_sddf = {
    .name = "sddf",
    .help = "the records of an SDDF file",
    .options = options,
    .plan = plan,
    .run = run,
};
