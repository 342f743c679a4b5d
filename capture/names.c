#include "capture/names.h"

#include <pthread.h>
#include <stdio.h>

#include "capture/file.h"
#include "capture/objects.h"
#include "capture/patterns.h"
#include "capture/process.h"
#include "capture/settings.h"

enum { FIRST_SLOTS = 256, LONGEST_TEXT = 1024, RECORD_BYTES = PATH_MAX + 2 * RS_LOG_RECORD_ROOM };

static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t file_size;

static void put(rs_thread *thread, rs_name *name)
{
    uint32_t slot = rs_name_slot(thread, name->place);
    while (thread->names[slot])
        slot = (slot + 1) & thread->name_mask;
    thread->names[slot] = name;
}

static bool grow(rs_thread *thread)
{
    rs_name **old = thread->names;
    uint32_t old_count = old ? thread->name_mask + 1 : 0;
    uint32_t count = RS_MAX(2 * old_count, FIRST_SLOTS);
    rs_name **grown = rs_thread_allocate(thread, count * sizeof(rs_name *));
    if (!grown)
        return false;
    thread->names = grown;
    thread->name_mask = count - 1;
    for (uint32_t slot = 0; slot < old_count; slot++)
        if (old[slot])
            put(thread, old[slot]);
    free(old);
    return true;
}

rs_name *rs_name_add(rs_thread *thread, uint32_t kind, uint64_t place, const char *text, size_t length)
{
    if (4 * thread->name_count >= thread->name_mask && !grow(thread))
        return NULL;
    rs_name *name = rs_thread_allocate(thread, sizeof *name + length + 1);
    if (!name)
        return NULL;
    name->place = place;
    name->kind = kind;
    memcpy(name->text, text, length);
    put(thread, name);
    thread->name_count++;
    return name;
}

rs_name *rs_name_of_text(rs_thread *thread, uint32_t kind, const char *text, size_t length)
{
    length = strnlen(text, RS_MIN(length, LONGEST_TEXT));
    uint64_t hash = rs_log_hash(length + 1, text, length);
    rs_name *name = rs_name_find(thread, kind, hash);
    return name ? name : rs_name_add(thread, kind, hash, text, length);
}

/* If this fails for lack of room, readers pass over the name. */
static void write_source(const rs_name *name, const char *text, const rs_object *object, uint64_t offset)
{
    unsigned char fields[RECORD_BYTES];
    unsigned char *at = rs_log_put_number(rs_log_put_number(fields, name->key), name->kind);
    at = rs_log_put_text(at, text, strnlen(text, PATH_MAX));
    at = rs_log_put_number(at, offset);
    at = rs_log_put_text(at, (const char *)object->build, object->build_size);
    unsigned char head[RS_LOG_RECORD_ROOM] = {RS_LOG_SOURCE};
    size_t size = (size_t)(at - fields);
    struct iovec parts[] = {{head, (size_t)(rs_log_put_number(head + 1, size) - head)}, {fields, size}};
    char path[PATH_MAX + RS_LOG_RECORD_ROOM];
    snprintf(path, sizeof path, "%s/" RS_LOG_NAMES_NAME, rs_process.folder, rs_process.header.rank);
    pthread_mutex_lock(&file_lock);
    if (rs_file_put(path, file_size, parts, RS_COUNT(parts)) == 0)
        file_size += parts[0].iov_len + size;
    pthread_mutex_unlock(&file_lock);
}

static bool is_left_out(const rs_name *name, const rs_object *object, uint64_t offset)
{
    if (name->kind == RS_LOG_SITE_NAME)
        return rs_object_is_skipped(object);
    return name->kind == RS_LOG_ROUTINE_NAME && !rs_patterns_keep(object, offset);
}

void rs_name_describe(rs_thread *thread, rs_name *name)
{
    if (name->key)
        return;
    if (name->kind == RS_FUNCTION_NAME) {
        name->key = name->place + 1;
        return;
    }
    int program_errno = errno;
    rs_object object = {0};
    bool placed = name->kind < RS_LOG_REGION_NAME;
    if (placed)
        rs_object_find(&object, name->place);
    uint64_t offset = placed ? name->place - object.bias : 0;
    const char *text = placed ? object.path : name->text;
    uint64_t hash = rs_log_hash(rs_log_hash(name->kind + 1, text, strlen(text)), &offset, sizeof offset);
    name->key = rs_log_hash(hash, object.build, object.build_size) % RS_LOG_KEY_BIT | RS_LOG_KEY_BIT;
    name->ignored = is_left_out(name, &object, offset);
    if (!name->ignored)
        write_source(name, text, &object, offset);
    errno = program_errno;
}

void rs_name_bind(rs_thread *thread, rs_name *name)
{
    rs_pen *pen = rs_thread_pen(thread);
    rs_name_describe(thread, name);
    if (name->number || name->ignored)
        return;
    name->number = ++thread->bound_count;
    rs_pen_reserve(pen, RS_LOG_RECORD_ROOM);
    rs_pen_commit(pen, rs_log_encode_bind(pen->at, name->key));
}

void rs_name_communicator(uint64_t identity, const char *text)
{
    /* A library may name a new one in every step, and must not crowd out the names of the code. */
    enum { MOST_NAMED = 1024 };
    static uint64_t count;
    if (__atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) >= MOST_NAMED)
        return;
    int program_errno = errno;
    write_source(&(rs_name){.kind = RS_LOG_COMMUNICATOR_NAME, .key = identity}, text, &(rs_object){0}, 0);
    errno = program_errno;
}

void rs_names_release(rs_thread *thread)
{
    for (uint32_t slot = 0; thread->names && slot <= thread->name_mask; slot++)
        free(thread->names[slot]);
    free(thread->names);
}
