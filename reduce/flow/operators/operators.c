#include "reduce/flow/operators/operators.h"

#define X(name) &rs_operator_##name,
static const rs_operator *const operators[] = {RS_OPERATORS(X)};
#undef X

const rs_operator *rs_operator_at(size_t index)
{
    return index < RS_COUNT(operators) ? operators[index] : NULL;
}
