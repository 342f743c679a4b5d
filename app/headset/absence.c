/* What happens without a headset. */
#include "app/cli/say.h"
#include "app/headset/visit.h"

void rs_visit_tell_absence(rs_desk *desk, const char *reason)
{
    rs_say("%s, so the trace is shown in the window alone", reason);
    snprintf(desk->worded, sizeof desk->worded, "Without the headset: %.200s", reason);
    desk->notice = desk->worded;
}

#if !RS_HAVE_XR
rs_visit *rs_visit_create(rs_desk *desk, rs_display *display)
{
    rs_visit_tell_absence(desk, "this build has no OpenXR");
    return NULL;
}
#endif
