#include "audio/maps/headroom.h"

#include "audio/maps/store.h"

void rs_headroom_keep(rs_sound_choice choice, rs_voice *voices, size_t voice_count)
{
    float room = (float)rs_sound_chosen(choice).store->room;
    for (size_t voice = 0; voice < voice_count && room > 1; voice++)
        for (size_t frame = 0; frame < RS_BLOCK_FRAMES; frame++)
            voices[voice].samples[frame] /= room;
}
