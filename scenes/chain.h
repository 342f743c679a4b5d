/* The chain from a selected wait back to its cause. */
#pragma once

#include "scenes/methods.h"

/* Its spans are as RS_QUERY_CHAIN lists them. Null unless the selection waits, and until the asker knows. */
const rs_answer *rs_chain_ask(const rs_shot *shot);

/* "Cause: rank 3, solve", in the canvas's texts. */
const char *rs_chain_cause_text(const rs_shot *shot, const rs_span *cause);
