/* What a region means to OpenMP. Tracers agree on the names ("!$omp parallel @file.c:10"), and on little else. */
#pragma once

#include "trace/store/index.h"

typedef enum rs_openmp_role {
    RS_OPENMP_NONE,  /* also what is offloaded to a device */
    RS_OPENMP_OTHER, /* a loop, a critical section */
    RS_OPENMP_TASK,
    RS_OPENMP_PARALLEL, /* a parallel region */
    RS_OPENMP_BARRIER,  /* a thread waits for others */
    RS_OPENMP_IDLE,     /* a thread sleeps between parallel regions */
} rs_openmp_role;

/* The role of each region, or null if the trace visits none of OpenMP's. Release with free(). */
rs_openmp_role *rs_openmp_roles(const rs_index *index);

static inline bool rs_openmp_waits(const rs_openmp_role *roles, uint32_t region)
{
    return roles && (roles[region] == RS_OPENMP_BARRIER || roles[region] == RS_OPENMP_IDLE);
}
