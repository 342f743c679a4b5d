/* The audible legend: any stream demonstrates itself for some seconds, with captions and no trace.
 * rs_synthesiser_demonstrate makes the sound. Times are seconds from the start of one stream's demonstration. */
#pragma once

#include "audio/sound_map.h"

double rs_legend_seconds(const rs_stream *stream);

/* What is to be heard then, in a line without a full stop; null past the end. It lasts as long as the map. */
const char *rs_legend_caption(const rs_stream *stream, double seconds);

/* What the instrument plays in the block that begins then. */
void rs_legend_settings(const rs_stream *stream, double seconds, rs_sound_settings *settings);
