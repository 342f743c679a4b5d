/* The kinds of bad data that are repaired, counted and shown to the user. The names are JSON keys, and never change. */
#pragma once

#include <stdint.h>

#define RS_PROBLEMS(X)                                                                                               \
    X(UNFINISHED_RANKS, "unfinished_ranks", "ranks that never finished")                                             \
    X(CUT_STREAMS, "cut_streams", "event streams that are cut short or damaged; their whole part is shown")          \
    X(MISSING_STREAMS, "missing_streams", "event streams that are missing")                                          \
    X(LOST_EVENTS, "lost_events", "threads on which the tracer had to stop recording, as on a full disk")            \
    X(RECORDING_GAPS, "recording_gaps", "times that recording was off; they count as time outside MPI")              \
    X(UNDEFINED_REFERENCES, "undefined_references",                                                                  \
      "events that name an undefined region, communicator or rank; skipped")                                         \
    X(TIME_REVERSALS, "time_reversals", "events earlier than the one before them; moved up to it")                   \
    X(UNCLOSED_VISITS, "unclosed_visits", "visits that were never left; they end at their location's last event")    \
    X(OVERLAPPING_VISITS, "overlapping_visits", "visits that overlap another without nesting")                       \
    X(STRAY_LEAVES, "stray_leaves", "exits from a region that was not entered; skipped")                             \
    X(UNMATCHED_SENDS, "unmatched_sends", "sends with no receive")                                                   \
    X(UNMATCHED_RECEIVES, "unmatched_receives", "receives with no send")                                             \
    X(INCOMPLETE_COLLECTIVES, "incomplete_collectives", "collectives that not every member entered")                 \
    X(BACKWARD_MESSAGES, "backward_messages", "messages received before they were sent: the ranks' clocks disagree") \
    X(BACKWARD_BARRIERS, "backward_barriers",                                                                        \
      "barriers left before the last rank entered: the ranks' clocks disagree")                                      \
    X(LOST_MARKERS, "lost_markers", "markers beyond the most that are kept, or a damaged file of them; left out")    \
    X(UNORDERED_EVENTS, "unordered_events", "events that the file has out of order; they keep their times")          \
    X(UNREADABLE_RECORDS, "unreadable_records", "lines or records that cannot be read; skipped")                     \
    X(MISSING_NAMES, "missing_names", "missing .pcf files, which name a Paraver trace's states and events")          \
    X(CLAMPED_CLOCKS, "clamped_clocks", "clocks that were over 36 years from that of rank 0; taken to be that far")  \
    X(MISSING_DEFINITIONS, "missing_definitions", "missing .def files, without which an OTF2 stream may be misread")

typedef enum rs_problem {
#define X(constant, name, meaning) RS_PROBLEM_##constant,
    RS_PROBLEMS(X)
#undef X
        RS_PROBLEM_COUNT
} rs_problem;

/* The files of a trace that are missing or empty. */
typedef struct rs_missing_files {
    uint64_t count;
    char first[120]; /* its path within the trace's folder */
} rs_missing_files;

const char *rs_problem_name(rs_problem problem);
const char *rs_problem_meaning(rs_problem problem);
