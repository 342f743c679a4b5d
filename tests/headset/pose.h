#pragma once

#include <stdbool.h>

#include <openxr/openxr.h>

#define POSE_IDENTITY ((XrPosef){.orientation.w = 1})

/* Where `inner`, which is given in the frame of `outer`, lies in the frame that `outer` is given in. */
XrPosef pose_compose(XrPosef outer, XrPosef inner);
/* The reverse: `pose` in the frame of `base`. */
XrPosef pose_relative(XrPosef base, XrPosef pose);
/* The same place and heading, without pitch and roll. */
XrPosef pose_level(XrPosef pose);
/* Finite, with a quaternion within the specification's 1% of unit length. */
bool pose_is_valid(XrPosef pose);
bool pose_is_near(XrPosef one, XrPosef other);
