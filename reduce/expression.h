/* Keeps from the C library the POSIX extended regular expressions that it would not come back from. */
#pragma once

/* Why the text must not be compiled, as a constant without a full stop; or null. */
const char *rs_expression_excess(const char *text);
