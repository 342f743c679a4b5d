/* SLOG2, of Jumpshot-4: a tree of nodes that hold states, arrows and events, and after it the tables. */
#include "base/text.h"
#include "trace/formats/formats.h"
#include "trace/formats/mpe/states.h"

static const char MAGIC[] = "SLOG 2.";
static const char VERSION[] = "SLOG 2.0.6";

enum { EVENT, STATE, ARROW };
enum { TREE_FIELDS_BYTES = 12, POINTER_BYTES = 12, NODE_HEADER_BYTES = 34, DIRECTORY_FIELDS_BYTES = 22 };

typedef struct category {
    const char *name;
    uint32_t region; /* 0 until it is used */
    int32_t shape;
    rs_wire types;       /* a letter for each field of its drawables */
    uint32_t size_field; /* from 1, or 0 */
    uint32_t tag_field;
} category;

typedef struct reader {
    rs_import *import;
    rs_wire file;
    rs_map categories;
    rs_map lanes; /* uint32_t by line */
} reader;

static bool recognise(const rs_format_sample *file)
{
    return file->head_size > 2 && file->head[0] == 0 &&
           strncmp((const char *)file->head + 2, MAGIC, strlen(MAGIC)) == 0;
}

static rs_wire_name take_text(rs_wire *wire)
{
    return rs_wire_text(wire, rs_wire_u16(wire));
}

static rs_wire follow(const reader *self, rs_wire *pointer)
{
    rs_wire rest = rs_wire_from(self->file, rs_wire_u64(pointer));
    return rs_wire_take(&rest, rs_wire_u32(pointer));
}

static void read_categories(reader *self, rs_wire table)
{
    table.spent = false;
    for (uint32_t left = rs_wire_u32(&table); left > 0 && !table.spent; left--) {
        uint32_t index = rs_wire_u32(&table);
        rs_wire_name name = take_text(&table);
        category found = {rs_arena_text(&self->import->texts, name.text, strlen(name.text)), 0, rs_wire_i32(&table)};
        rs_wire_take(&table, sizeof(uint32_t) + 2);
        for (uint32_t field = 1, count = rs_wire_u16(&table); field <= count && !table.spent; field++) {
            rs_wire_name label = take_text(&table);
            if (!found.size_field && (strcasestr(label.text, "size") || strcasestr(label.text, "len")))
                found.size_field = field;
            else if (!found.tag_field && strcasestr(label.text, "tag"))
                found.tag_field = field;
        }
        found.types = rs_wire_take(&table, rs_wire_u16(&table));
        rs_wire_take(&table, rs_wire_u16(&table) * sizeof(int32_t));
        rs_wire_take(&table, 2 * sizeof(float) + sizeof(int64_t));
        if (!table.spent)
            *(category *)rs_map_insert(&self->categories, index) = found;
    }
}

/* Of a file's several maps, those count that have a column for the process. */
static void read_line_map(reader *self, rs_wire *table)
{
    take_text(table);
    uint32_t columns = rs_wire_u32(table);
    uint32_t process_column = RS_NONE;
    uint32_t thread_column = RS_NONE;
    for (uint32_t column = 0; column < columns && !table->spent; column++) {
        rs_wire_name label = take_text(table);
        if (strcasestr(label.text, "world") || strcasestr(label.text, "node") || strcasestr(label.text, "process"))
            process_column = column;
        else if (strcasestr(label.text, "thread"))
            thread_column = column;
    }
    for (uint32_t left = rs_wire_u32(table); left > 0 && !table->spent; left--) {
        uint32_t line = rs_wire_u32(table);
        uint32_t process = 0;
        uint32_t thread = 0;
        for (uint32_t column = 0; column < columns && !table->spent; column++) {
            uint32_t value = rs_wire_u32(table);
            process = column == process_column ? value : process;
            thread = column == thread_column ? value : thread;
        }
        if (process_column != RS_NONE && !table->spent &&
            (thread_column != RS_NONE || !rs_map_find(&self->lanes, line)))
            *(uint32_t *)rs_map_insert(&self->lanes, line) = rs_import_lane(self->import, process, thread);
    }
    rs_wire_take(table, rs_wire_u16(table) * sizeof(int32_t));
}

static uint32_t take_vertex(reader *self, rs_wire *vertices, rs_time *time)
{
    *time = rs_import_seconds(rs_wire_real(vertices));
    uint32_t line = rs_wire_u32(vertices);
    const uint32_t *mapped = rs_map_find(&self->lanes, line);
    return mapped ? *mapped : rs_import_lane(self->import, line, 0);
}

/* -1 if the field is absent or no whole number. */
static int64_t field_of(const category *known, rs_wire info, uint32_t wanted)
{
    for (uint32_t field = 1; field <= RS_MIN(wanted, known->types.left) && !info.spent; field++) {
        int type = known->types.at[field - 1];
        size_t size = type == 's'                                 ? rs_wire_u16(&info)
                      : type == 'h'                               ? 2
                      : type == 'l' || type == 'X' || type == 'E' ? 8
                                                                  : 4;
        rs_wire value = rs_wire_take(&info, size);
        if (field == wanted && !value.spent && type != 's' && type != 'e' && type != 'E')
            return size == sizeof(int32_t) ? rs_wire_i32(&value) : (int64_t)rs_wire_unsigned(&value, size);
    }
    return -1;
}

/* Where a cut has taken the table of categories, the drawable shows its own shape. */
static category *category_of(reader *self, uint32_t index, int32_t shape)
{
    category *known = rs_map_insert(&self->categories, index);
    if (!known->name)
        *known = (category){rs_arena_format(&self->import->texts, "category %d", (int32_t)index), .shape = shape};
    return known;
}

static void take_primitive(reader *self, rs_wire *list)
{
    uint32_t index = rs_wire_u32(list);
    rs_wire info = rs_wire_take(list, rs_wire_u16(list));
    uint32_t count = rs_wire_u16(list);
    rs_wire vertices = rs_wire_take(list, count * (sizeof(double) + sizeof(int32_t)));
    if (list->spent || count == 0)
        return;
    rs_window time;
    uint32_t lane = take_vertex(self, &vertices, &time.from);
    time.to = time.from;
    uint32_t other = count > 1 ? take_vertex(self, &vertices, &time.to) : lane;
    category *known = category_of(self, index, count == 1 ? EVENT : other == lane ? STATE : ARROW);
    if (known->shape == ARROW) {
        rs_import_message(self->import, lane, time, RS_NO_TIME,
                          (rs_transfer){other, (int32_t)field_of(known, info, known->tag_field),
                                        field_of(known, info, known->size_field)});
    } else if (known->shape == STATE) {
        known->region = known->region ? known->region : rs_mpe_region(self->import, known->name);
        rs_import_visit(self->import, lane, time, known->region, 0);
    } else {
        rs_import_marker(self->import, lane, time.from, known->name, false);
    }
}

/* It has two lists of drawables, and then previews. Returns whether the lists are whole. */
static bool read_node(reader *self, rs_wire node)
{
    node.spent = false;
    rs_wire_take(&node, NODE_HEADER_BYTES);
    for (int list = 0; list < 2; list++) {
        for (uint32_t left = rs_wire_u32(&node); left > 0 && !node.spent; left--) {
            uint32_t primitives = 1;
            if (rs_wire_unsigned(&node, 1) != 0) {
                rs_wire_u32(&node);
                rs_wire_take(&node, rs_wire_u16(&node));
                primitives = rs_wire_u16(&node);
            }
            for (; primitives > 0 && !node.spent; primitives--)
                take_primitive(self, &node);
        }
    }
    return !node.spent;
}

static void read_listed_nodes(reader *self, rs_wire directory)
{
    uint64_t budget = self->file.left; /* a damaged directory may name one node again and again */
    for (uint32_t left = rs_wire_u32(&directory); left > 0 && !directory.spent && rs_import_goes_on(self->import);
         left--) {
        rs_wire_take(&directory, DIRECTORY_FIELDS_BYTES);
        rs_wire node = follow(self, &directory);
        bool affordable = node.left <= budget;
        budget -= affordable ? node.left : 0;
        if (!affordable || !read_node(self, node))
            rs_import_count(self->import, RS_PROBLEM_UNREADABLE_RECORDS);
    }
}

/* Without the directory: the nodes lie one after another, and each states its own place and size. */
static void read_nodes_in_turn(reader *self, uint64_t offset)
{
    rs_importer_note_cut(self->import);
    while (rs_import_goes_on(self->import)) {
        rs_wire pointer = rs_wire_from(self->file, offset + NODE_HEADER_BYTES - POINTER_BYTES);
        uint64_t stated = rs_wire_u64(&pointer);
        uint32_t size = rs_wire_u32(&pointer);
        if (pointer.spent || stated != offset || size < NODE_HEADER_BYTES)
            return;
        rs_wire rest = rs_wire_from(self->file, offset);
        read_node(self, rs_wire_take(&rest, size));
        offset += size;
    }
}

static bool parse_bytes(rs_import *import, rs_wire file, rs_error *error)
{
    reader self = {import, file, RS_MAP_OF(category), RS_MAP_OF(uint32_t)};
    rs_wire header = file;
    rs_wire_name version = take_text(&header);
    if (strcmp(version.text, VERSION) != 0)
        return rs_fail(error, "%s is %.16s, and only %s is read. Write it again with a newer clog2TOslog2",
                       import->path, version.text, VERSION);
    import->definitions->facts.lacks |= RS_LACKS_POSTINGS;
    rs_wire_take(&header, TREE_FIELDS_BYTES);
    read_categories(&self, follow(&self, &header));
    follow(&self, &header);
    rs_wire maps = follow(&self, &header);
    for (uint32_t left = rs_wire_u32(&maps); left > 0 && !maps.spent; left--)
        read_line_map(&self, &maps);
    follow(&self, &header);
    rs_wire directory = follow(&self, &header);
    rs_wire_take(&header, 2 * POINTER_BYTES);
    if (directory.spent || directory.left == 0)
        read_nodes_in_turn(&self, file.left - header.left);
    else
        read_listed_nodes(&self, directory);
    rs_map_release(&self.categories);
    rs_map_release(&self.lanes);
    return true;
}

static bool parse(rs_import *import, const char *path, rs_error *error)
{
    return rs_importer_parse_bytes(import, path, parse_bytes, error);
}

RS_IMPORTED_FORMAT(slog2, "SLOG2", recognise, parse);
