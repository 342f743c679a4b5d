#include "reduce/patterns/openmp.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"

/* What follows OpenMP's mark in the name, or null if the region is not OpenMP's. */
static const char *construct_of(rs_region region)
{
    static const char *const marks[] = {"!$omp ", "#pragma omp ", "OpenMP "};
    for (size_t mark = 0; mark < RS_COUNT(marks); mark++)
        if (strncasecmp(region.name, marks[mark], strlen(marks[mark])) == 0)
            return region.name + strlen(marks[mark]);
    return strcmp(region.group, "OpenMP") == 0 ? region.name : NULL;
}

static rs_openmp_role role_of(rs_region region)
{
    static const struct {
        const char *beginning;
        rs_openmp_role role;
    } constructs[] = {
        {"parallel", RS_OPENMP_PARALLEL},
        {"barrier", RS_OPENMP_BARRIER},
        {"implicit barrier", RS_OPENMP_BARRIER},
        {"implicit_barrier", RS_OPENMP_BARRIER},
        {"ibarrier", RS_OPENMP_BARRIER},
        {"wait_barrier", RS_OPENMP_BARRIER},
        {"target", RS_OPENMP_NONE},
        {"taskwait", RS_OPENMP_BARRIER},
        {"task", RS_OPENMP_TASK},
        {"idle", RS_OPENMP_IDLE},
    };
    const char *construct = construct_of(region);
    if (!construct)
        return RS_OPENMP_NONE;
    for (size_t index = 0; index < RS_COUNT(constructs); index++)
        if (strncasecmp(construct, constructs[index].beginning, strlen(constructs[index].beginning)) == 0)
            return constructs[index].role;
    return RS_OPENMP_OTHER;
}

rs_openmp_role *rs_openmp_roles(const rs_index *index)
{
    uint32_t count = rs_index_summary(index)->region_count;
    rs_openmp_role *roles = NULL;
    for (uint32_t number = 0; number < count; number++) {
        rs_region region = rs_index_region(index, number);
        rs_openmp_role role = region.visited ? role_of(region) : RS_OPENMP_NONE;
        if (role == RS_OPENMP_NONE)
            continue;
        if (!roles)
            roles = RS_NEW(rs_openmp_role, count);
        roles[number] = role;
    }
    return roles;
}
