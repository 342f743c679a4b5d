/* Follows task switches. A task that another starts runs within it, as a call would, so each ENTER stays one visit.
 * Only a task that gives way to one below it is suspended: its regions are left, and entered again when it resumes. */
#include <string.h>

#include "trace/formats/otf2/records.h"

/* Each switch searches them. */
enum { MOST_NESTED_TASKS = 1 << 10 };

typedef struct rs_otf2_task {
    uint64_t key;
    size_t first_region; /* in task_regions */
} task;

typedef struct suspension {
    uint32_t *regions;
    size_t count;
} suspension;

/* A team's implicit task has the generation 0. On one thread there is only one of them. */
static uint64_t key_of(OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
    return rs_hash_mix(rs_hash_mix(0, team), generation ? (uint64_t)creator << 32 | generation : 0);
}

/* From 1; 0 if it is not running. */
static size_t depth_of(const rs_otf2_translator *self, uint64_t key)
{
    size_t depth = self->tasks.count;
    while (depth > 0 && self->tasks.items[depth - 1].key != key)
        depth--;
    return depth;
}

void rs_otf2_note_task_visit(rs_otf2_translator *translator, rs_event_kind kind, uint32_t region)
{
    if (kind == RS_EVENT_ENTER) {
        RS_ARRAY_PUSH(translator->task_regions, region);
        return;
    }
    size_t count = translator->task_regions.count;
    if (count > translator->tasks.items[translator->tasks.count - 1].first_region &&
        translator->task_regions.items[count - 1] == region)
        translator->task_regions.count--;
}

static void suspend_above(rs_otf2_translator *self, OTF2_TimeStamp time, size_t depth)
{
    while (self->tasks.count > depth) {
        task top = self->tasks.items[--self->tasks.count];
        size_t count = self->task_regions.count - top.first_region;
        if (count == 0)
            continue;
        self->suspended.value_size = sizeof(suspension);
        suspension *kept = rs_map_insert(&self->suspended, top.key);
        *kept = (suspension){rs_reallocate(kept->regions, count, sizeof(uint32_t)), count};
        memcpy(kept->regions, self->task_regions.items + top.first_region, count * sizeof(uint32_t));
        while (self->task_regions.count > top.first_region)
            rs_otf2_deliver_visit(self, time, RS_EVENT_LEAVE, self->task_regions.items[--self->task_regions.count]);
    }
}

static void start(rs_otf2_translator *self, OTF2_TimeStamp time, uint64_t key)
{
    if (self->tasks.count == MOST_NESTED_TASKS)
        suspend_above(self, time, 0);
    RS_ARRAY_PUSH(self->tasks, (task){key, self->task_regions.count});
    suspension *kept = self->suspended.count ? rs_map_find(&self->suspended, key) : NULL;
    if (!kept)
        return;
    for (size_t index = 0; index < kept->count; index++) {
        RS_ARRAY_PUSH(self->task_regions, kept->regions[index]);
        rs_otf2_deliver_visit(self, time, RS_EVENT_ENTER, kept->regions[index]);
    }
    free(kept->regions);
    rs_map_remove(&self->suspended, key);
}

static OTF2_CallbackCode on_switch(RS_OTF2_RECORD, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
    uint64_t key = key_of(team, creator, generation);
    size_t depth = depth_of(user, key);
    if (depth > 0 || generation == 0)
        suspend_above(user, time, depth);
    else
        start(user, time, key);
    return rs_otf2_deliver_time(user, time);
}

/* What the task leaves open passes to the thread. */
static OTF2_CallbackCode on_complete(RS_OTF2_RECORD, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
    rs_otf2_translator *self = user;
    size_t depth = depth_of(self, key_of(team, creator, generation));
    if (depth > 0) {
        suspend_above(self, time, depth);
        self->task_regions.count = self->tasks.items[--self->tasks.count].first_region;
    }
    return rs_otf2_deliver_time(self, time);
}

static OTF2_CallbackCode on_team_begin(RS_OTF2_RECORD, OTF2_CommRef team)
{
    start(user, time, key_of(team, 0, 0));
    return rs_otf2_deliver_time(user, time);
}

static OTF2_CallbackCode on_team_end(RS_OTF2_RECORD, OTF2_CommRef team)
{
    return on_complete(location, time, position, user, attributes, team, 0, 0);
}

/* The older records have no team, and the creator and the generation in one number. */
static OTF2_CallbackCode on_old_switch(RS_OTF2_RECORD, uint64_t id)
{
    return on_switch(location, time, position, user, attributes, OTF2_UNDEFINED_COMM, (uint32_t)(id >> 32),
                     (uint32_t)id);
}

static OTF2_CallbackCode on_old_complete(RS_OTF2_RECORD, uint64_t id)
{
    return on_complete(location, time, position, user, attributes, OTF2_UNDEFINED_COMM, (uint32_t)(id >> 32),
                       (uint32_t)id);
}

void rs_otf2_translate_tasks(OTF2_EvtReaderCallbacks *callbacks)
{
    OTF2_EvtReaderCallbacks_SetThreadTeamBeginCallback(callbacks, on_team_begin);
    OTF2_EvtReaderCallbacks_SetThreadTeamEndCallback(callbacks, on_team_end);
    OTF2_EvtReaderCallbacks_SetThreadTaskSwitchCallback(callbacks, on_switch);
    OTF2_EvtReaderCallbacks_SetThreadTaskCompleteCallback(callbacks, on_complete);
    OTF2_EvtReaderCallbacks_SetOmpTaskSwitchCallback(callbacks, on_old_switch);
    OTF2_EvtReaderCallbacks_SetOmpTaskCompleteCallback(callbacks, on_old_complete);
}

void rs_otf2_release_tasks(rs_otf2_translator *translator)
{
    size_t cursor = 0;
    for (suspension *kept; (kept = rs_map_next(&translator->suspended, &cursor, NULL));)
        free(kept->regions);
    rs_map_release(&translator->suspended);
    RS_ARRAY_RELEASE(translator->tasks);
    RS_ARRAY_RELEASE(translator->task_regions);
}
