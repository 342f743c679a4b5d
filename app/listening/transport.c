#include "app/listening/transport.h"

static void put(float *vector, rs_point point)
{
    vector[0] = point.x;
    vector[1] = point.y;
    vector[2] = point.z;
}

static rs_hall hall_of(const rs_stage *stage)
{
    rs_hall hall = {0};
    rs_soundscape scape;
    if (!rs_stage_soundscape(stage, &scape))
        return hall;
    put(hall.listener, scape.listener);
    put(hall.forward, scape.forward);
    put(hall.up, scape.up);
    put(hall.first_rank, scape.first_rank);
    put(hall.last_rank, scape.last_rank);
    return hall;
}

rs_transport rs_transport_of(const rs_view *view, const rs_stage *stage, rs_time clock)
{
    const rs_playback *playback = &view->playback;
    return (rs_transport){
        .playhead = playback->playhead,
        .clock = clock,
        .speed = playback->backward ? -playback->speed : playback->speed,
        .playing = playback->playing,
        .window = playback->loop ? view->window : view->bounds,
        .looping = playback->loop,
        .hall = hall_of(stage),
    };
}
