#include "app/listening/transport.h"

rs_transport rs_transport_of(const rs_view *view, rs_time clock)
{
    const rs_playback *playback = &view->playback;
    return (rs_transport){
        .playhead = playback->playhead,
        .clock = clock,
        .speed = playback->backward ? -playback->speed : playback->speed,
        .playing = playback->playing,
        .window = playback->loop ? view->window : view->bounds,
        .looping = playback->loop,
    };
}

static void put(float *vector, rs_point point)
{
    vector[0] = point.x;
    vector[1] = point.y;
    vector[2] = point.z;
}

static void seat(rs_hall *hall, const rs_stage *stage, const rs_rank_set *ranks, uint32_t rank)
{
    rs_point at;
    if (!rs_stage_locate(stage, rank, &at))
        return;
    rs_seat *added = &hall->seats[hall->seat_count++];
    added->rank = rank;
    added->place = (float)rs_rank_set_position(ranks, rank) / (float)RS_MAX(ranks->count - 1, 1);
    put(added->at, at);
}

rs_hall rs_hall_of(const rs_stage *stage, const rs_voiced *voiced)
{
    rs_soundscape scape;
    if (!rs_stage_soundscape(stage, &scape))
        return (rs_hall){0};
    rs_hall hall = {.size = scape.size, .lens = scape.lens};
    put(hall.listener, scape.listener);
    put(hall.forward, scape.forward);
    put(hall.up, scape.up);
    uint32_t count = RS_MIN(scape.shown.count, (uint32_t)RS_HALL_EVEN_SEATS);
    for (uint64_t index = 0; index < count; index++) {
        uint64_t offset = index * (scape.shown.count - 1) / RS_MAX(count - 1, 1);
        seat(&hall, stage, scape.ranks, rs_rank_set_at(scape.ranks, scape.shown.first + (uint32_t)offset));
    }
    for (size_t index = 0; index < voiced->count; index++)
        seat(&hall, stage, scape.ranks, voiced->ranks[index]);
    return hall;
}
