/* Renders a programme as fast as it can. It needs no sound card. */
#pragma once

#include "app/listening/programme.h"

/* As the sink of an rs_rendering. */
typedef bool rs_studio_sink(void *context, const float *samples, size_t frames, rs_error *error);

/* Adds to the captions, which may be null. On a terminal it shows its progress. */
bool rs_studio_render(const rs_programme *programme, const rs_listening *listening, rs_studio_sink *sink, void *context,
                      rs_captions *captions, rs_error *error);
