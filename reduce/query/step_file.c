#include "reduce/query/step_file.h"

#include "base/map.h"
#include "base/text.h"
#include "trace/log/fields.h"
#include "trace/store/cache.h"

/* The file is a count of entries, the entries, and their books. A book gives for each location a count of steps, and
 * for each of those four numbers. */
typedef struct entry {
    uint64_t key;
    uint64_t offset;
    uint64_t size;
    uint64_t check;
} entry;

enum { KINDS = RS_STEP_COLLECTIVE + 1, NUMBERS_A_STEP = 4, NUMBER_ROOM = 10 };

struct rs_step_file {
    const rs_index *index;
    rs_output *output;
    RS_ARRAY(entry) entries;
    uint64_t size;
};

typedef RS_ARRAY(unsigned char) bytes;

static uint64_t key_of(const rs_index *index, rs_window swept)
{
    uint64_t key = rs_hash_mix(index->header->identity, RS_INDEX_VERSION);
    return rs_hash_mix(rs_hash_mix(key, (uint64_t)swept.from), (uint64_t)swept.to);
}

static char *path_of(const rs_index *index)
{
    return rs_text_new("%s" RS_STEPS_ENDING, index->path);
}

static void encode(bytes *out, const rs_step_book *book)
{
    RS_ARRAY_RESERVE(*out, NUMBER_ROOM);
    out->count = (size_t)(rs_log_put_signed(out->items, book->beat) - out->items);
    for (const rs_step_list *list = book->steps; list < book->steps + book->location_count; list++) {
        RS_ARRAY_RESERVE(*out, out->count + (1 + list->count * NUMBERS_A_STEP) * NUMBER_ROOM);
        unsigned char *at = rs_log_put_number(out->items + out->count, list->count);
        rs_step_mark before = {.time = book->swept.from};
        for (size_t index = 0; index < list->count; index++) {
            rs_step_mark step = list->items[index];
            at = rs_log_put_number(at, (uint64_t)(step.number - before.number) * KINDS + step.kind);
            at = rs_log_put_signed(at, step.time - before.time);
            at = rs_log_put_number(rs_log_put_number(at, (uint64_t)step.lateness), (uint64_t)step.added);
            before = step;
        }
        out->count = (size_t)(at - out->items);
    }
}

/* Whatever the bytes, the numbers rise and the times are such as a trace can have. */
static void decode_list(rs_log_fields *in, rs_step_list *list, rs_step_mark step)
{
    size_t count = rs_log_get_at_most(in, (uint32_t)RS_MIN((in->end - in->at) / NUMBERS_A_STEP, INT32_MAX));
    RS_ARRAY_RESERVE(*list, count);
    for (; list->count < count && !in->damaged; list->items[list->count++] = step) {
        uint64_t move = rs_log_get_number(in);
        uint64_t time = (uint64_t)step.time + (uint64_t)rs_log_get_signed(in);
        uint64_t lateness = rs_log_get_number(in);
        uint64_t added = rs_log_get_number(in);
        in->damaged |= move / KINDS > INT32_MAX - step.number || RS_MAX(time, RS_MAX(lateness, added)) > RS_TIME_LIMIT;
        step = (rs_step_mark){(rs_time)time,  (rs_time)lateness,
                              (rs_time)added, step.number + (uint32_t)(move / KINDS),
                              step.location,  (rs_step_kind)(move % KINDS)};
    }
}

static bool decode(rs_log_fields in, rs_step_book *book)
{
    book->beat = rs_log_get_signed(&in);
    for (uint32_t location = 0; location < book->location_count; location++)
        decode_list(&in, &book->steps[location], (rs_step_mark){.time = book->swept.from, .location = location});
    for (uint32_t location = 0; in.damaged && location < book->location_count; location++)
        book->steps[location].count = 0;
    return !in.damaged;
}

static bool read_book(const rs_mapping *file, uint64_t key, rs_step_book *book)
{
    const uint64_t *count = (const uint64_t *)file->bytes;
    if (file->size < sizeof *count || *count > (file->size - sizeof *count) / sizeof(entry))
        return false;
    const entry *entries = (const entry *)(count + 1);
    for (const entry *own = entries; own < entries + *count; own++) {
        if (own->key != key || own->offset > file->size || own->size > file->size - own->offset)
            continue;
        const unsigned char *first = file->bytes + own->offset;
        return rs_index_check(first, own->size) == own->check &&
               decode((rs_log_fields){first, first + own->size}, book);
    }
    return false;
}

bool rs_step_file_read(const rs_index *index, rs_step_book *book)
{
    if (!index->path)
        return false;
    char *path = path_of(index);
    rs_mapping file = {0};
    bool found = rs_mapping_open(&file, path, &(rs_error){0}) && read_book(&file, key_of(index, book->swept), book);
    rs_mapping_release(&file);
    free(path);
    return found;
}

rs_step_file *rs_step_file_create(const rs_index *index, size_t book_count, rs_error *error)
{
    char *path = path_of(index);
    rs_output *output = rs_output_open(path, error);
    free(path);
    if (!output) {
        rs_error_set_errno(error, "cannot keep logical steps beside %s", index->path);
        rs_error_set(error, RS_ERROR_FAILED, "%s. Name another folder with --index or RANKSCAPE_CACHE", error->message);
        return NULL;
    }
    rs_step_file *file = RS_NEW(rs_step_file, 1);
    *file = (rs_step_file){index, output, .size = sizeof(uint64_t) + book_count * sizeof(entry)};
    return file;
}

static bool write_at(rs_step_file *file, const void *data, size_t size, uint64_t offset, rs_error *error)
{
    return rs_file_write_at(file->output->descriptor, data, size, offset) ||
           rs_fail_errno(error, "cannot write %s", file->output->path);
}

bool rs_step_file_add(rs_step_file *file, const rs_step_book *book, rs_error *error)
{
    bytes encoded = {0};
    encode(&encoded, book);
    RS_ARRAY_PUSH(file->entries, (entry){key_of(file->index, book->swept), file->size, encoded.count,
                                         rs_index_check(encoded.items, encoded.count)});
    bool written = write_at(file, encoded.items, encoded.count, file->size, error);
    file->size += encoded.count;
    RS_ARRAY_RELEASE(encoded);
    return written;
}

bool rs_step_file_commit(rs_step_file *file, rs_error *error)
{
    uint64_t count = file->entries.count;
    return write_at(file, &count, sizeof count, 0, error) &&
           write_at(file, file->entries.items, count * sizeof(entry), sizeof count, error) &&
           rs_output_commit(file->output, error);
}

void rs_step_file_destroy(rs_step_file **file)
{
    if (!*file)
        return;
    rs_output_destroy(&(*file)->output);
    RS_ARRAY_RELEASE((*file)->entries);
    free(*file);
    *file = NULL;
}
