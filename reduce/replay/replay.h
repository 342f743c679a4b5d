/* Predicts a run from its trace: each rank's calls and computation stay, and communication is timed anew. */
#pragma once

#include "base/progress.h"
#include "reduce/machines/machines.h"
#include "reduce/table.h"

struct rs_reduction;

/* What the ranks did in a window, without the times of their communication. It lies in a scratch file, and any number
 * of replays may read it at once. The job's index and ranks must outlive it. */
typedef struct rs_script rs_script;

/* Takes the job's index, window, ranks, threads and progress. */
rs_script *rs_script_create(const struct rs_reduction *job, rs_error *error);
void rs_script_destroy(rs_script **script);

typedef struct rs_speedup {
    /* A name, or a shell pattern, which leaves MPI alone unless it names it. A function stands for all its call sites.
     */
    const char *region;
    double factor; /* above 0, and perhaps infinite. It holds for all that the region calls, but for MPI */
} rs_speedup;

/* Time that is taken out of one location's computing, such as a single delay. */
typedef struct rs_cut {
    uint32_t location;
    rs_window time; /* as recorded */
    rs_time length;
} rs_cut;

/* The zero value asks for the run as it was recorded. */
typedef struct rs_question {
    /* Null for the recorded machine, on which each call takes what it did apart from its waiting. */
    const rs_machine_file *machine;
    rs_machine_changes changes;
    const rs_speedup *speedups;
    size_t speedup_count;
    double balance;           /* from 0 to 1: how far each rank's work moves toward the mean of all */
    uint32_t balanced_region; /* only the time in this one, plus one; 0 for all work */
    double noise;             /* each computation is longer by a random share up to this */
    uint64_t seed;
    bool compensates; /* takes out the tracer's own cost of each event */

    /* For the gain of a fix. They are not for a prediction that is written. */
    rs_rank_list excused;  /* nobody waits for the messages of these ranks, nor they for any */
    rs_rank_list absent;   /* likewise in collectives */
    rs_rank_list relieved; /* if there are any, only these ranks give up work for the balance */
    rs_cut cut;
    const bool *free_regions; /* for each region, whether its own time is left out; or null */
    const rs_time *spared;    /* for each rank of the trace, so much less work, spread over all of it; or null */

    const char *output; /* where the prediction is written as a recording; or null */
    rs_progress *progress;
} rs_question;

typedef struct rs_prediction {
    rs_time measured; /* the window's length */
    rs_time predicted;
    bool frees_calls; /* on that machine even the calls that are not modelled took no time */
} rs_prediction;

/* The same question gives the same prediction. Where ranks block for ever it fails, and names them. */
bool rs_replay(const rs_script *script, const rs_question *question, rs_prediction *prediction, rs_error *error);

/* For a figure that may be missing: where the replay cannot finish, that is no failure, and the runtime is 0. */
bool rs_replay_runtime(const rs_script *script, const rs_question *question, rs_time *runtime, rs_error *error);

/* MPI calls that keep their recorded time, since they have no message or collective that is modelled. */
typedef struct rs_kept_calls {
    uint32_t region;
    uint64_t calls;
    rs_time_sum time;
} rs_kept_calls;

typedef struct rs_script_facts {
    uint64_t calls;            /* of MPI */
    uint32_t idle_threads;     /* that make no MPI call, and are left out */
    bool has_threads;          /* that are replayed beside their main thread */
    bool communicates;         /* some message or collective is modelled, besides those that set up */
    bool has_sizes;            /* of one of them at least */
    bool lacks_sizes;          /* of all its messages */
    double modelled_share;     /* of all rank time, in calls that are modelled; without MPI_Init and MPI_Finalize */
    double transfer_share;     /* the same without their waiting */
    double stalled_share;      /* the part of that which the recorded machine replays as waiting for a partner */
    double kept_share;         /* likewise, in those that are not */
    const rs_kept_calls *kept; /* the longest first */
    size_t kept_count;
} rs_script_facts;

rs_script_facts rs_script_facts_of(const rs_script *script);
