/* For each rank, the repaired time of every recorded one. A map never turns the order of two times around. */
#pragma once

#include "trace/store/clocks/reel.h"

/* A clock's offset and drift. The zero value changes nothing. */
typedef struct rs_clock_line {
    rs_time pivot;
    rs_time offset; /* at the pivot */
    double drift;
} rs_clock_line;

/* At one time, points come in this order, since all that happens then is shifted alike. */
typedef enum rs_point_kind { RS_POINT_RECEIVE, RS_POINT_EXIT, RS_POINT_SEND, RS_POINT_ENTRY } rs_point_kind;

/* A moment at which a rank depends on another, or another on it. Times are those that the lines give. */
typedef struct rs_clock_point {
    rs_time time;
    rs_time shift;
    rs_time since; /* when the call that receives or exits began; otherwise `time` */
    union {
        rs_time partner_time; /* of a message's other end */
        int64_t barrier;
    };
    rs_time margin; /* the least flight that the message keeps */
    uint32_t partner;
    uint8_t kind;
    bool abandoned; /* it closed a cycle, and binds nothing */
} rs_clock_point;

/* A time goes through its rank's line, and is then shifted as the points around it are. */
typedef struct rs_clock_maps {
    uint32_t rank_count; /* 0 changes nothing */
    rs_clock_line *lines;
    uint64_t *first_points; /* for each rank, and one more; null without points */
    rs_reel points;
} rs_clock_maps;

static inline rs_time rs_time_within_limit(rs_time time)
{
    return RS_CLAMP(time, -RS_TIME_LIMIT, RS_TIME_LIMIT);
}

rs_time rs_clock_line_apply(const rs_clock_line *line, rs_time time);

/* The first of the rank's points that is later than a time on its line, or their end. It is quick if that is `near`. */
uint64_t rs_clock_maps_search(const rs_clock_maps *maps, uint32_t rank, rs_time time, uint64_t near);

/* `near` remembers the place for the next call, and may hold anything. Other ranks, and RS_NONE, keep their times. */
rs_time rs_clock_maps_apply(const rs_clock_maps *maps, uint32_t rank, rs_time time, uint64_t *near);

/* Fills in how far the maps move the builder's locations, and how they change intervals. */
void rs_clock_maps_measure(const rs_clock_maps *maps, const rs_builder *builder, rs_clock_repair *repair);

void rs_clock_maps_release(rs_clock_maps *maps);
