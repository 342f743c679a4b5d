/* What the sound is told of a picture. */
#pragma once

#include "audio/transport.h"
#include "scenes/scene.h"

/* For the view as it is at `clock`, heard from the camera of the stage's last picture. It is not muted. */
rs_transport rs_transport_of(const rs_view *view, const rs_stage *stage, rs_time clock);
