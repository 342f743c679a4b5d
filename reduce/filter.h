/* What a question leaves out, besides other times and ranks. Null is the filter that lets everything pass. */
#pragma once

#include "trace/store/rows.h"

typedef struct rs_filter rs_filter;

/* For a module that reads the index itself. */
static inline bool rs_filter_keeps_region(const rs_filter *filter, uint32_t region)
{
    return !filter;
}
