#include "trace/formats/paraver/objects.h"

/* A lane's process is its application in the high half, and its task in the low. Both count from 0. */
enum { TASK_BITS = 32 };

static bool skip(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

/* "THREADS:NODE,...)". The list says how many tasks there are. */
static bool read_application(rs_paraver_objects *objects, const char **text, uint64_t *threads)
{
    int64_t number;
    RS_ARRAY_PUSH(objects->first_tasks, objects->tasks.count);
    do {
        int64_t node;
        if (!rs_scan_integer(text, &number) || !rs_paraver_field(text, &node))
            return false;
        RS_ARRAY_PUSH(objects->tasks, (rs_paraver_task){*threads, (uint64_t)node});
        *threads += (uint64_t)number;
    } while (skip(text, ","));
    return skip(text, ")");
}

bool rs_paraver_read_header(rs_paraver_objects *objects, const char *line)
{
    /* The date has a colon of its own. */
    const char *text = strstr(line, "):");
    int64_t number;
    if (!text || !skip(&text, ")") || !rs_paraver_field(&text, &objects->duration))
        return false;
    objects->unit = skip(&text, "_ns") ? 1 : skip(&text, "_ms") ? RS_MILLISECOND : RS_MICROSECOND;
    skip(&text, "_us");
    if (__builtin_mul_overflow(objects->duration, objects->unit, &objects->duration) ||
        !rs_paraver_field(&text, &number))
        return false;
    if (*text == '(')
        text += strcspn(text, ")") + (strchr(text, ')') != NULL);
    if (!rs_paraver_field(&text, &number))
        return false;
    uint64_t threads = 0;
    bool whole = false;
    /* A number that no list follows counts communicators. */
    while ((skip(&text, ":") || skip(&text, ",")) && rs_scan_integer(&text, &number))
        if (skip(&text, "(") && !(whole = read_application(objects, &text, &threads)))
            break;
    RS_ARRAY_PUSH(objects->first_tasks, objects->tasks.count);
    return whole;
}

/* All three count from 1. */
static uint32_t lane_of(rs_paraver_objects *objects, uint64_t application, uint64_t task, uint64_t thread)
{
    const size_t *first = objects->first_tasks.items;
    if (application - 1 >= objects->first_tasks.count - 1 || task - 1 >= first[application] - first[application - 1])
        return RS_NONE;
    size_t known = objects->import->lanes.count;
    uint32_t number = rs_import_lane(objects->import, (application - 1) << TASK_BITS | (task - 1), thread);
    if (number < known)
        return number;
    const rs_paraver_task *listed = &objects->tasks.items[first[application - 1] + task - 1];
    const rs_paraver_names *names = objects->names;
    rs_lane *lane = rs_import_lane_at(objects->import, number);
    uint64_t place = listed->first_thread + thread - 1;
    lane->name = place < names->threads.count ? names->threads.items[place] : NULL;
    lane->node = listed->node - 1 < names->nodes.count ? names->nodes.items[listed->node - 1] : NULL;
    lane->main = thread == 1;
    return number;
}

uint32_t rs_paraver_take_lane(rs_paraver_objects *objects, const char **text)
{
    int64_t fields[4];
    for (size_t index = 0; index < RS_COUNT(fields); index++)
        if (!rs_paraver_field(text, &fields[index]))
            return RS_NONE;
    return lane_of(objects, (uint64_t)fields[1], (uint64_t)fields[2], (uint64_t)fields[3]);
}

static uint64_t application_of(const rs_lane *lane)
{
    return lane->process >> TASK_BITS;
}

uint64_t rs_paraver_communicator(const rs_paraver_objects *objects, uint32_t lane, int64_t number)
{
    return application_of(rs_import_lane_at(objects->import, lane)) << TASK_BITS | (uint32_t)number;
}

bool rs_paraver_read_communicator(rs_paraver_objects *objects, const char *fields)
{
    int64_t application;
    int64_t number;
    int64_t task;
    if (!rs_paraver_field(&fields, &application) || !rs_paraver_field(&fields, &number) ||
        !rs_paraver_field(&fields, &task))
        return false;
    for (uint32_t position = 0; rs_paraver_field(&fields, &task); position++) {
        uint32_t lane = lane_of(objects, (uint64_t)application, (uint64_t)task, 1);
        if (lane == RS_NONE)
            continue;
        uint64_t communicator = rs_paraver_communicator(objects, lane, number);
        rs_import_member(objects->import, communicator, lane, position);
        *(uint32_t *)rs_map_insert(&objects->members, rs_hash_mix(rs_hash_mix(0, communicator), position)) = lane;
    }
    return true;
}

uint32_t rs_paraver_member(const rs_paraver_objects *objects, uint64_t communicator, int64_t position)
{
    const uint32_t *lane =
        rs_map_find(&objects->members, rs_hash_mix(rs_hash_mix(0, communicator), (uint64_t)position));
    return lane ? *lane : RS_NONE;
}

void rs_paraver_find_bystanders(const rs_paraver_objects *objects)
{
    rs_lane *lanes = objects->import->lanes.items;
    if (!lanes)
        return;
    rs_lane *end = lanes + objects->import->lanes.count;
    bool *communicates = RS_NEW(bool, objects->first_tasks.count);
    bool any = false;
    for (const rs_lane *lane = lanes; lane < end; lane++)
        any |= communicates[application_of(lane)] |= lane->mpi_calls > 0;
    for (rs_lane *lane = lanes; lane < end; lane++)
        lane->bystander = any && !communicates[application_of(lane)];
    free(communicates);
}

void rs_paraver_objects_release(rs_paraver_objects *objects)
{
    RS_ARRAY_RELEASE(objects->first_tasks);
    RS_ARRAY_RELEASE(objects->tasks);
    rs_map_release(&objects->members);
}
