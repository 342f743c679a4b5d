/* SLOG 1, of Jumpshot-3: tables, and frames of states and arrows. A state may come in pieces. */
#include "trace/formats/formats.h"
#include "trace/formats/mpe/states.h"
#include "trace/import/halves.h"

static const unsigned char VERSION[] = {0, 0, 0, 0, 0, 0, 0, 9};

enum { HEADER_BYTES = 74, PROFILE_AT = 42, FIELD_BYTES = 35, LARGEST_FRAME = 1 << 30 };
enum { MIDDLE_PIECE, FIRST_PIECE, LAST_PIECE, WHOLE_PIECE };
enum { FIRST_ARROW_KIND = 128, FIXED_ARGUMENTS = 64, SHORTEST_STATE = 29, FRAME_SECTIONS = 4, READ_SECTIONS = 2 };

/* What the records of one interval type and piece code are. */
typedef struct shape {
    uint32_t region; /* 0 until it is used, as arrows have none */
    const char *name;
    bool backward;
    bool counted; /* its numbers of associations and arguments are known */
    uint32_t associations;
    uint32_t arguments;
    uint32_t size_argument; /* from 1, or 0 */
    uint32_t tag_argument;
} shape;

typedef struct reader {
    rs_import *import;
    rs_wire file;
    uint64_t budget; /* of bytes, which ends a walk through directories that point in circles */
    rs_map shapes;
    rs_map lanes; /* uint32_t by node and thread */
    rs_halves pieces;
    rs_halves arrows; /* each with the state that begins where it does, which may have its size and tag */
} reader;

static bool recognise(const rs_format_sample *file)
{
    rs_wire head = rs_wire_from((rs_wire){file->head, file->head_size}, sizeof VERSION);
    uint32_t frame_size = rs_wire_u32(&head);
    return file->head_size >= HEADER_BYTES && memcmp(file->head, VERSION, sizeof VERSION) == 0 && frame_size > 0 &&
           frame_size <= LARGEST_FRAME;
}

static shape *shape_of(reader *self, uint64_t type, uint64_t piece)
{
    return rs_map_insert(&self->shapes, type << 8 | (piece & UINT8_MAX));
}

static int64_t decimal_field(rs_wire *wire)
{
    rs_wire_name field = rs_wire_text(wire, FIELD_BYTES);
    int64_t number = 0;
    rs_scan_integer(&(const char *){field.text}, &number);
    return number;
}

static void read_profile(reader *self, rs_wire table)
{
    for (uint32_t left = rs_wire_u32(&table); left > 0 && !table.spent; left--) {
        uint64_t type = (uint64_t)decimal_field(&table);
        shape *defined = shape_of(self, type, (uint64_t)decimal_field(&table));
        rs_wire_take(&table, FIELD_BYTES);
        rs_wire_name name = rs_wire_text(&table, FIELD_BYTES);
        defined->name = rs_arena_text(&self->import->texts, name.text, strlen(name.text));
        defined->backward = strcasestr(name.text, "backward");
        rs_wire_take(&table, FIELD_BYTES);
        int64_t arguments = decimal_field(&table) ? decimal_field(&table) : 0;
        for (uint32_t number = 1; number <= arguments && !table.spent; number++) {
            rs_wire_name argument = rs_wire_text(&table, FIELD_BYTES);
            defined->size_argument = strcmp(argument.text, "msgSizeSent") == 0 ? number : defined->size_argument;
            defined->tag_argument = strcmp(argument.text, "msgTagSent") == 0 ? number : defined->tag_argument;
        }
        rs_wire_take(&table, 1);
    }
}

static void read_record_definitions(reader *self, rs_wire table)
{
    for (uint32_t left = rs_wire_u32(&table); left > 0 && !table.spent; left--) {
        uint32_t type = rs_wire_u16(&table);
        shape *defined = shape_of(self, type, rs_wire_unsigned(&table, 1));
        defined->associations = rs_wire_u16(&table);
        defined->arguments = rs_wire_u16(&table);
        defined->counted = true;
    }
}

static void read_threads(reader *self, rs_wire table)
{
    for (uint32_t left = rs_wire_u32(&table); left > 0; left--) {
        uint64_t node = rs_wire_u16(&table);
        uint64_t place = node << 32 | rs_wire_u32(&table);
        rs_wire_u64(&table);
        uint32_t task = rs_wire_u32(&table);
        if (table.spent)
            return;
        *(uint32_t *)rs_map_insert(&self->lanes, place) = rs_import_lane(self->import, task, place);
    }
}

static uint32_t take_lane(reader *self, rs_wire *record, bool has_cpu)
{
    uint64_t node = rs_wire_u16(record);
    rs_wire_take(record, has_cpu);
    uint64_t place = node << 32 | rs_wire_u32(record);
    const uint32_t *listed = rs_map_find(&self->lanes, place);
    return listed ? *listed : rs_import_lane(self->import, node, place);
}

static uint64_t departure_key(uint32_t lane, rs_time time)
{
    return rs_hash_mix(rs_hash_mix(0, lane), (uint64_t)time);
}

static int64_t argument_of(rs_wire arguments, const shape *known, uint32_t number)
{
    rs_wire field = rs_wire_from(arguments, ((uint64_t)known->associations + number - 1) * sizeof(uint32_t));
    uint32_t value = rs_wire_u32(&field);
    return number == 0 || field.spent || value == UINT32_MAX ? -1 : (int64_t)value;
}

static void take_state(reader *self, shape *known, uint32_t lane, rs_window time, uint64_t piece)
{
    if (known->region == 0)
        known->region = rs_mpe_region(self->import, known->name ? known->name : "");
    if (piece == WHOLE_PIECE)
        rs_import_visit(self->import, lane, time, known->region, 0);
    else if (piece != MIDDLE_PIECE)
        rs_halves_add(&self->pieces, (rs_half){rs_hash_mix(rs_hash_mix(0, lane), known->region),
                                               piece == FIRST_PIECE ? time.from : time.to,
                                               piece == LAST_PIECE,
                                               lane,
                                               {known->region, time.from, time.to}});
}

/* The library may be built to leave out the processor's number, or the code's address. */
static void take_record(reader *self, rs_wire record)
{
    uint32_t kind = rs_wire_u16(&record);
    uint32_t type = rs_wire_u16(&record);
    uint64_t piece = rs_wire_unsigned(&record, 1);
    double start = rs_wire_real(&record);
    rs_window time = {rs_import_seconds(start), rs_import_seconds(start + rs_wire_real(&record))};
    shape *known = shape_of(self, type, piece);
    bool is_arrow = kind >= FIRST_ARROW_KIND;
    bool fixed = (kind & FIXED_ARGUMENTS) && known->counted;
    bool has_cpu = !fixed || record.left % sizeof(uint32_t) == (is_arrow ? 2 : 3);
    uint32_t lane = take_lane(self, &record, has_cpu);
    if (is_arrow) {
        uint32_t other = take_lane(self, &record, has_cpu);
        rs_half arrow = {0, time.from, true, lane, {other, time.to}};
        if (known->backward)
            arrow = (rs_half){0, time.to, true, other, {lane, time.from}};
        arrow.key = departure_key(arrow.lane, arrow.time);
        rs_halves_add(&self->arrows, arrow);
        return;
    }
    take_state(self, known, lane, time, piece);
    size_t tail = ((size_t)known->associations + known->arguments) * sizeof(uint32_t);
    if (!fixed || !known->size_argument || tail > record.left)
        return;
    rs_wire arguments = rs_wire_from(record, record.left - tail);
    rs_halves_add(&self->arrows, (rs_half){departure_key(lane, time.from),
                                           time.from,
                                           false,
                                           lane,
                                           {argument_of(arguments, known, known->size_argument),
                                            argument_of(arguments, known, known->tag_argument)}});
}

/* A record that crosses frames is in each of them, and is read in the one where it ends. */
static void read_frame(reader *self, rs_wire frame)
{
    uint64_t size = 0;
    for (int section = 0; section < FRAME_SECTIONS; section++) {
        uint32_t bytes = rs_wire_u32(&frame);
        size += section < READ_SECTIONS ? bytes : 0;
        rs_wire_u32(&frame);
    }
    rs_wire records = rs_wire_take(&frame, size);
    bool cut = records.spent;
    records.spent = false;
    self->budget -= RS_MIN(self->budget, records.left);
    while (records.left > 0) {
        uint32_t length = rs_wire_u16(&records);
        rs_wire record = rs_wire_take(&records, RS_MAX(length, SHORTEST_STATE) - sizeof(uint16_t));
        if (length < SHORTEST_STATE || record.spent) {
            self->import->definitions->problems[RS_PROBLEM_UNREADABLE_RECORDS] += !cut;
            break;
        }
        take_record(self, record);
    }
    if (cut)
        rs_importer_note_cut(self->import);
}

static void read_frames(reader *self, uint64_t offset)
{
    while (offset != 0 && self->budget > 0) {
        rs_wire directory = rs_wire_from(self->file, offset);
        rs_wire_u64(&directory);
        uint64_t next = rs_wire_u64(&directory);
        for (uint32_t left = rs_wire_u32(&directory);
             left > 0 && !directory.spent && self->budget > 0 && rs_import_goes_on(self->import); left--) {
            rs_wire entry = rs_wire_take(&directory, 3 * sizeof(uint64_t));
            self->budget--;
            if (!entry.spent)
                read_frame(self, rs_wire_from(self->file, rs_wire_u64(&entry)));
        }
        if (directory.spent)
            rs_importer_note_cut(self->import);
        offset = next > offset ? next : 0;
    }
}

static void join_pieces(void *context, const rs_half *first, const rs_half *last)
{
    rs_import *import = context;
    if (!last)
        rs_import_enter(import, first->lane, first->time, (uint32_t)first->details[0]);
    else
        rs_import_visit(import, last->lane, (rs_window){first ? first->time : last->details[1], last->time},
                        (uint32_t)last->details[0], 0);
}

static void join_arrow(void *context, const rs_half *call, const rs_half *arrow)
{
    if (arrow)
        rs_import_message(context, arrow->lane, (rs_window){arrow->time, arrow->details[1]}, RS_NO_TIME,
                          (rs_transfer){(uint32_t)arrow->details[0], call ? (int32_t)call->details[1] : -1,
                                        call ? call->details[0] : -1});
}

static bool parse_bytes(rs_import *import, rs_wire file, rs_error *error)
{
    rs_wire header = rs_wire_from(file, PROFILE_AT);
    uint64_t profile = rs_wire_u64(&header);
    uint64_t threads = rs_wire_u64(&header);
    uint64_t definitions = rs_wire_u64(&header);
    uint64_t directory = rs_wire_u64(&header);
    if (directory == 0)
        return rs_fail(error,
                       "%s has no directory of its frames: the program that wrote it did not finish. Write it "
                       "again from its CLOG file",
                       import->path);
    reader self = {import, file, 2 * file.left, RS_MAP_OF(shape), RS_MAP_OF(uint32_t), {import}, {import}};
    import->definitions->facts.lacks |= RS_LACKS_POSTINGS;
    read_profile(&self, rs_wire_from(file, profile ? profile : file.left));
    read_record_definitions(&self, rs_wire_from(file, definitions ? definitions : file.left));
    read_threads(&self, rs_wire_from(file, threads ? threads : file.left));
    read_frames(&self, directory);
    rs_map_release(&self.shapes);
    rs_map_release(&self.lanes);
    bool joined = rs_halves_join(&self.pieces, RS_HALVES_NESTED, join_pieces, import, error);
    return rs_halves_join(&self.arrows, RS_HALVES_IN_ORDER, join_arrow, import, error) && joined;
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    return rs_importer_parse_bytes(import, path, parse_bytes, error);
}

RS_IMPORTED_FORMAT(slog1, "SLOG", recognise, parse);
