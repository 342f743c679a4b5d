#include <string.h>

#include "base/text.h"
#include "reduce/module.h"

#define MODULES(X) X(profile) X(ranks) X(efficiency) X(matrix) X(messages) X(counts)

#define X(name) extern const rs_module rs_module_##name;
MODULES(X)
#undef X

#define X(name) &rs_module_##name,
static const rs_module *const modules[] = {MODULES(X)};
#undef X

const rs_module *rs_module_at(size_t index)
{
    return index < RS_COUNT(modules) ? modules[index] : NULL;
}

const rs_module *rs_module_find(const char *name, rs_error *error)
{
    rs_suggestion suggestion = {.typed = name};
    for (size_t index = 0; index < RS_COUNT(modules); index++) {
        if (strcmp(modules[index]->name, name) == 0)
            return modules[index];
        rs_suggestion_offer(&suggestion, modules[index]->name);
    }
    if (suggestion.best)
        rs_error_set(error, RS_ERROR_USAGE, "there is no module '%s'. Did you mean '%s'?", name, suggestion.best);
    else
        rs_error_set(error, RS_ERROR_USAGE, "there is no module '%s'; `rankscape reduce --list` names them", name);
    return NULL;
}
