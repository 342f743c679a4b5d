/* The applications, tasks, threads and communicators that the header of a Paraver trace lists. */
#pragma once

#include "trace/formats/paraver/names.h"

typedef struct rs_paraver_task {
    uint64_t first_thread; /* among all of the trace */
    uint64_t node;         /* from 1 */
} rs_paraver_task;

typedef struct rs_paraver_objects {
    rs_import *import;
    const rs_paraver_names *names;
    rs_time unit;
    rs_time duration;
    RS_ARRAY(size_t) first_tasks; /* of each application, and one past the last */
    RS_ARRAY(rs_paraver_task) tasks;
    rs_map members; /* the lane, by communicator and position */
} rs_paraver_objects;

bool rs_paraver_read_header(rs_paraver_objects *objects, const char *line);

/* The fields after "c:". */
bool rs_paraver_read_communicator(rs_paraver_objects *objects, const char *fields);

/* Steps over a colon and a number. */
static inline bool rs_paraver_field(const char **text, int64_t *number)
{
    return **text == ':' && (++*text, rs_scan_integer(text, number));
}

/* Steps over the four fields of an object. RS_NONE if the header has no such task. */
uint32_t rs_paraver_take_lane(rs_paraver_objects *objects, const char **text);

/* The identity of a communicator of the lane's application. */
uint64_t rs_paraver_communicator(const rs_paraver_objects *objects, uint32_t lane, int64_t number);

/* RS_NONE if it has no such member. */
uint32_t rs_paraver_member(const rs_paraver_objects *objects, uint64_t communicator, int64_t position);

/* An application that never communicates, beside one that does, only samples counters. Call it at the end. */
void rs_paraver_find_bystanders(const rs_paraver_objects *objects);

void rs_paraver_objects_release(rs_paraver_objects *objects);
