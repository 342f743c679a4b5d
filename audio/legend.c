#include "audio/legend.h"

#include <math.h>

static const double SWEEP_S = 4;

double rs_legend_seconds(const rs_stream *stream)
{
    return SWEEP_S;
}

const char *rs_legend_caption(const rs_stream *stream, double seconds)
{
    return seconds < SWEEP_S ? stream->caption : NULL;
}

bool rs_legend_settings(const rs_stream *stream, double seconds, rs_sound_settings *settings)
{
    double share = fmin(seconds / SWEEP_S, 1);
    *settings = (rs_sound_settings){.zones = {{.share = 1, .place = share}}};
    for (size_t parameter = 0; parameter < RS_SOUND_PARAMETER_COUNT; parameter++) {
        const rs_sound_binding *binding = &stream->bindings[parameter];
        settings->values[parameter] =
            rs_sound_binding_apply(binding, binding->from + (binding->to - binding->from) * share);
    }
    return seconds < SWEEP_S;
}
