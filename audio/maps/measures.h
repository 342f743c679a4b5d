/* From the names in a map's file to measures, adding gauges to the map as they are needed. */
#pragma once

#include "audio/maps/amount.h"
#include "audio/maps/store.h"

/* Reads a [measure NAME]. */
bool rs_measures_declare(rs_map_store *store, const rs_stanza *section, const char *name, rs_error *error);

/* Finds a declared measure, one of the sound's own or of a note, or else any metric, as its mean over the ranks.
 * Unless it is declared, a metric that is `counted` is not smoothed. */
bool rs_measures_find(rs_map_store *store, const char *name, rs_file_line place, bool counted, rs_sound_metric *metric,
                      rs_error *error);

bool rs_measures_add(rs_map_store *store, rs_gauge gauge, rs_sound_metric *metric, rs_error *error);

/* As the map's file calls it; for a trigger, what that watches. */
const char *rs_measures_name(const rs_sound_map *map, rs_sound_metric metric);

/* The rs_units of a measure's values, or of what it adds up to if it is `counted`. */
unsigned rs_measures_units(const rs_sound_map *map, rs_sound_metric metric, bool counted);
