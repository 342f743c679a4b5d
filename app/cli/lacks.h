/* What a trace's format does not tell, and what that means for a result. */
#pragma once

#include "app/cli/study.h"
#include "reduce/module.h"

typedef struct rs_lack {
    uint32_t flag;
    const char *name; /* a key of JSON, which never changes */
    const char *sentence;
} rs_lack;

/* The ones among `flags` that the trace has, in turn. Null after the last. */
const rs_lack *rs_lack_at(const rs_summary *summary, uint32_t flags, size_t index);

/* Says on standard error what the module needs and the trace is without. Returns whether that leaves no meaning. */
bool rs_lacks_say(const rs_study *study, const rs_module *module);

/* Whether a column of the module's table would hold zeros that stand for nothing. */
bool rs_lacks_column(const rs_summary *summary, const rs_module *module, rs_column column);
