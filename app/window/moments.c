#include "app/window/moments.h"

#include <string.h>

static rs_controls lasting_part(rs_controls controls)
{
    controls.notches = 0;
    controls.key = 0;
    return controls;
}

bool rs_moments_pending(const rs_moments *moments)
{
    return moments->next < moments->queue.count;
}

rs_controls rs_moments_newest(const rs_moments *moments)
{
    return rs_moments_pending(moments) ? lasting_part(moments->queue.items[moments->queue.count - 1]) : moments->taken;
}

static bool continues(const rs_controls *before, const rs_controls *after)
{
    return !after->key && after->modified == before->modified && after->steering == before->steering &&
           memcmp(after->buttons, before->buttons, sizeof after->buttons) == 0;
}

/* The last pending moment if `controls` only carries its move or its wheel turn further; otherwise null. */
static rs_controls *find_mergeable(rs_moments *moments, const rs_controls *controls)
{
    if (!rs_moments_pending(moments))
        return NULL;
    rs_controls *last = &moments->queue.items[moments->queue.count - 1];
    const rs_controls *before = moments->next + 1 < moments->queue.count ? last - 1 : &moments->taken;
    bool alike = (last->notches != 0) == (controls->notches != 0);
    return alike && continues(before, last) && continues(last, controls) ? last : NULL;
}

void rs_moments_add(rs_moments *moments, const rs_controls *controls)
{
    rs_controls *last = find_mergeable(moments, controls);
    if (!last) {
        RS_ARRAY_PUSH(moments->queue, *controls);
        return;
    }
    float notches = last->notches + controls->notches;
    *last = *controls;
    last->notches = notches;
}

bool rs_moments_take(rs_moments *moments, rs_controls *controls)
{
    if (!rs_moments_pending(moments))
        return false;
    *controls = moments->queue.items[moments->next++];
    moments->taken = lasting_part(*controls);
    if (!rs_moments_pending(moments))
        moments->queue.count = moments->next = 0;
    return true;
}

void rs_moments_release(rs_moments *moments)
{
    RS_ARRAY_RELEASE(moments->queue);
    *moments = (rs_moments){0};
}
