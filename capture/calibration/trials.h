/* Times one way of communicating, as a program would meet it: with computing between the calls, and with buffers that
 * have just been used. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { RS_TRIAL_BUFFER_BYTES = 4 << 20 };

/* The ranks that take part, and their memory. */
typedef struct rs_troupe {
    MPI_Comm communicator;
    int rank;
    int size;
    double *outgoing; /* RS_TRIAL_BUFFER_BYTES each */
    double *incoming;
    double *own; /* what the computing works on */
    size_t own_place;
    double clock_seconds; /* what it takes to read the clock */
} rs_troupe;

/* Takes over the communicator. */
rs_troupe rs_troupe_of(MPI_Comm communicator);
void rs_troupe_release(rs_troupe *troupe);

typedef enum rs_trial_kind {
    RS_TRIAL_ONE_WAY, /* these four need two ranks */
    RS_TRIAL_SEND,
    RS_TRIAL_EXCHANGE,
    RS_TRIAL_OVERLAPPED,
    RS_TRIAL_BARRIER,
    RS_TRIAL_BCAST,
    RS_TRIAL_REDUCE_SCATTER,
    RS_TRIAL_REDUCE,
    RS_TRIAL_ALLREDUCE,
    RS_TRIAL_SCATTER,
    RS_TRIAL_GATHER,
    RS_TRIAL_ALLGATHER,
    RS_TRIAL_ALLTOALL,
    RS_TRIAL_KINDS
} rs_trial_kind;

enum { RS_TRIAL_MOST_PASSES = 256, RS_TRIAL_SAMPLES_A_PASS = 6 };

/* Begin with the kind and the size. Every member has the same figures. */
typedef struct rs_trial {
    rs_trial_kind kind;
    int bytes;            /* of a message, a vector or one member's block */
    double touch_seconds; /* what it takes to use the buffers */
    double least_seconds; /* of the samples */
    int sample_count;
    double samples[RS_TRIAL_MOST_PASSES * RS_TRIAL_SAMPLES_A_PASS]; /* each the mean of two calls on all members */
} rs_trial;

const char *rs_trial_subject(rs_trial_kind kind);

/* How much of each buffer it uses. */
size_t rs_trial_extent(const rs_trial *trial, int members);

/* Adds the samples of about a millisecond of calls. All members call it. */
void rs_trial_pass(rs_trial *trial, rs_troupe *troupe);

/* In seconds: the mean of the samples, without those that something else on the machine has disturbed. */
double rs_trial_result(rs_trial *trial);

/* The longest message, up to `most`, whose send completes before its receive is posted. Both ranks call it. */
int rs_find_eager_limit(const rs_troupe *pair, int most);
