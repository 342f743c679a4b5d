#include "tests/headset/pose.h"

#include <math.h>

static XrQuaternionf multiply(XrQuaternionf a, XrQuaternionf b)
{
    return (XrQuaternionf){
        .x = a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
        .y = a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        .z = a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
        .w = a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    };
}

static XrQuaternionf conjugate(XrQuaternionf turn)
{
    return (XrQuaternionf){-turn.x, -turn.y, -turn.z, turn.w};
}

static XrVector3f rotate(XrQuaternionf turn, XrVector3f vector)
{
    XrQuaternionf turned = multiply(multiply(turn, (XrQuaternionf){vector.x, vector.y, vector.z, 0}), conjugate(turn));
    return (XrVector3f){turned.x, turned.y, turned.z};
}

static float length(float x, float y, float z)
{
    return sqrtf(x * x + y * y + z * z);
}

XrPosef pose_compose(XrPosef outer, XrPosef inner)
{
    XrVector3f step = rotate(outer.orientation, inner.position);
    return (XrPosef){multiply(outer.orientation, inner.orientation),
                     {outer.position.x + step.x, outer.position.y + step.y, outer.position.z + step.z}};
}

XrPosef pose_relative(XrPosef base, XrPosef pose)
{
    XrQuaternionf back = conjugate(base.orientation);
    XrVector3f step = {pose.position.x - base.position.x, pose.position.y - base.position.y,
                       pose.position.z - base.position.z};
    return (XrPosef){multiply(back, pose.orientation), rotate(back, step)};
}

XrPosef pose_level(XrPosef pose)
{
    XrVector3f behind = rotate(pose.orientation, (XrVector3f){0, 0, 1});
    float yaw = atan2f(behind.x, behind.z);
    return (XrPosef){{.y = sinf(yaw / 2), .w = cosf(yaw / 2)}, pose.position};
}

bool pose_is_valid(XrPosef pose)
{
    XrQuaternionf turn = pose.orientation;
    return fabsf(hypotf(length(turn.x, turn.y, turn.z), turn.w) - 1) <= 0.01f &&
           isfinite(length(pose.position.x, pose.position.y, pose.position.z));
}

bool pose_is_near(XrPosef one, XrPosef other)
{
    const float tolerance = 1e-4f;
    XrPosef apart = pose_relative(one, other);
    return length(apart.position.x, apart.position.y, apart.position.z) < tolerance &&
           length(apart.orientation.x, apart.orientation.y, apart.orientation.z) < tolerance;
}
