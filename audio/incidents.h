/* Finds the single events that a passage crosses: bursts of messages, outliers, markers and the hang. */
#pragma once

#include "audio/metric.h"

/* Each sets the strength, the place and the cue of the strongest that the passage crosses, in either direction. */
rs_sound_value rs_incidents_burst(const rs_excerpt *excerpt, const rs_passage *passage);
rs_sound_value rs_incidents_outlier(const rs_excerpt *excerpt, const rs_passage *passage);
rs_sound_value rs_incidents_marker(const rs_excerpt *excerpt, const rs_passage *passage);

/* The same, for as long as the passage is at or past the hang. */
rs_sound_value rs_incidents_hang(const rs_excerpt *excerpt, const rs_passage *passage);
