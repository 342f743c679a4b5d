/* The line that binds a parameter: a constant, `MEASURE: FROM to TO -> LOW to HIGH, CURVE`, or a cue's trigger. */
#pragma once

#include "audio/maps/store.h"

bool rs_phrase_read_binding(rs_map_store *store, const rs_setting *setting, rs_sound_parameter parameter,
                            rs_sound_binding *binding, rs_error *error);
