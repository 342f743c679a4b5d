#include "reduce/modules/modules.h"

#include <string.h>

#include "base/text.h"

#define X(name) &rs_module_##name,
static const rs_module *const modules[] = {RS_MODULES(X)};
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
