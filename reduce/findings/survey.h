/* The totals of a window that findings are held against. */
#pragma once

#include "reduce/module.h"
#include "reduce/patterns/openmp.h"

enum { RS_SURVEYED_REGIONS = 12, RS_SMALL_MESSAGE_BYTES = 1024 };

/* Waiting for other OpenMP threads counts only on the main thread. */
typedef struct rs_rank_totals {
    rs_time_sum in_region[RS_SURVEYED_REGIONS + 1]; /* on all its threads; the last is for the minor regions together */
    rs_time_sum in_mpi;                             /* without waiting, MPI_Init and MPI_Finalize */
    uint64_t sent;
    uint64_t small; /* of those sent */
    uint64_t received;
} rs_rank_totals;

rs_time_sum rs_totals_computing(const rs_rank_totals *totals);

typedef struct rs_survey {
    /* Set these first. */
    uint32_t regions[RS_SURVEYED_REGIONS];
    size_t region_count;
    bool *minor; /* for each region of the trace */

    rs_openmp_role *roles;
    rs_rank_totals *ranks; /* for each rank of the trace */
    double *in_call;       /* for each region: the job's ranks' part of in_mpi */
} rs_survey;

bool rs_survey_take(rs_survey *survey, const rs_reduction *job, rs_error *error);

/* Where a surveyed region, or RS_NONE for the minor ones, is in `in_region`. */
size_t rs_survey_place(const rs_survey *survey, uint32_t region);

/* The share of all locations' time in the window that is spent computing. */
double rs_survey_computing(const rs_survey *survey, const rs_reduction *job);

/* Whether the rank mainly sends, for a late sender, or else mainly receives. */
bool rs_survey_is_one_way(const rs_survey *survey, uint32_t rank, rs_wait_kind kind);

void rs_survey_release(rs_survey *survey);
