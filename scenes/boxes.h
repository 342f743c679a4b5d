/* Laying out by cutting strips off a box. A cut returns the strip, and leaves the rest in the box. */
#pragma once

#include "scenes/graph.h"

static inline float rs_box_width(rs_box box)
{
    return box.right - box.left;
}

static inline float rs_box_height(rs_box box)
{
    return box.bottom - box.top;
}

static inline bool rs_box_equal(rs_box one, rs_box other)
{
    return one.left == other.left && one.top == other.top && one.right == other.right && one.bottom == other.bottom;
}

static inline rs_point rs_box_middle(rs_box box)
{
    return (rs_point){(box.left + box.right) / 2, (box.top + box.bottom) / 2, 0};
}

static inline rs_box rs_box_inset(rs_box box, float sides, float ends)
{
    return (rs_box){box.left + sides, box.top + ends, box.right - sides, box.bottom - ends};
}

static inline rs_box rs_box_around(rs_point middle, float width, float height)
{
    return (rs_box){middle.x - width / 2, middle.y - height / 2, middle.x + width / 2, middle.y + height / 2};
}

/* The same box with another height, about the same middle. */
static inline rs_box rs_box_band(rs_box box, float height)
{
    return rs_box_inset(box, 0, (rs_box_height(box) - height) / 2);
}

static inline rs_box rs_box_cut_left(rs_box *box, float width)
{
    box->left += width;
    return (rs_box){box->left - width, box->top, box->left, box->bottom};
}

static inline rs_box rs_box_cut_right(rs_box *box, float width)
{
    box->right -= width;
    return (rs_box){box->right, box->top, box->right + width, box->bottom};
}

static inline rs_box rs_box_cut_top(rs_box *box, float height)
{
    box->top += height;
    return (rs_box){box->left, box->top - height, box->right, box->top};
}

static inline rs_box rs_box_cut_bottom(rs_box *box, float height)
{
    box->bottom -= height;
    return (rs_box){box->left, box->bottom, box->right, box->bottom + height};
}
