/* What the user must know of a map before hearing it. */
#pragma once

#include "app/cli/say.h"
#include "app/cli/study.h"
#include "audio/maps/casting.h"

/* Fails if the map does not suit the trace, and says which ranks are heard if it leaves some out. */
static inline bool rs_notice_map(rs_sound_choice choice, const rs_study *study, rs_error *error)
{
    if (!rs_supply_check(choice, study->source, error))
        return false;
    char *notice = rs_casting_notice(choice, &study->ranks);
    if (notice)
        rs_say("%s.", notice);
    free(notice);
    return true;
}
