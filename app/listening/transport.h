/* What the sound is told of a picture. */
#pragma once

#include "audio/transport.h"
#include "scenes/scene.h"

/* For the view as it is at `clock`. It is not muted, and its hall is flat. */
rs_transport rs_transport_of(const rs_view *view, rs_time clock);

/* The stage's last picture, heard from its camera. The voiced ranks that it shows have seats of their own. */
rs_hall rs_hall_of(const rs_stage *stage, const rs_voiced *voiced);
