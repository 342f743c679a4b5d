/* The line that binds a parameter: a constant, or `MEASURE: FROM to TO -> LOW to HIGH, CURVE`. */
#pragma once

#include "audio/maps/store.h"

bool rs_phrase_read_binding(rs_map_store *store, const rs_setting *setting, rs_sound_parameter parameter,
                            rs_sound_binding *binding, rs_error *error);

bool rs_phrase_read_measure(rs_map_store *store, const char *name, rs_file_line place, rs_sound_metric *metric,
                            rs_error *error);
