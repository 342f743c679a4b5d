/* The entry points of libFuzzer. $FUZZ_TARGET names the target. */
#include <stdlib.h>

#include "tests/fuzz/targets.h"

static const fuzz_target *target;

int LLVMFuzzerInitialize(int *count, char ***words)
{
    target = fuzz_target_begin(getenv("FUZZ_TARGET"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target->run((fuzz_input){bytes, size}, target->subject);
    return 0;
}
