#include "trace/problems.h"

static const struct {
    const char *name;
    const char *meaning;
} problems[] = {
#define X(constant, name, meaning) {name, meaning},
    RS_PROBLEMS(X)
#undef X
};

const char *rs_problem_name(rs_problem problem)
{
    return problems[problem].name;
}

const char *rs_problem_meaning(rs_problem problem)
{
    return problems[problem].meaning;
}
