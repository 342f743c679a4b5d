/* The kinds of finding. Their names are JSON values, and never change. */
#pragma once

#define RS_FINDING_KINDS(X)                 \
    X(LOAD_IMBALANCE, "load-imbalance")     \
    X(MOVING_IMBALANCE, "moving-imbalance") \
    X(LATE_SENDER, "late-sender")           \
    X(LATE_RECEIVER, "late-receiver")       \
    X(LATE_COLLECTIVE, "late-collective")   \
    X(SERIALISATION, "serialisation")       \
    X(SMALL_MESSAGES, "small-messages")     \
    X(TRANSFER, "transfer")                 \
    X(OUTLIER, "outlier")                   \
    X(IDLE_THREADS, "idle-threads")         \
    X(TRACER_OVERHEAD, "tracer-overhead")   \
    X(MISSING_EVENTS, "missing-events")     \
    X(HANG, "hang")                         \
    X(POLLING, "polling")

typedef enum rs_finding_kind {
#define X(constant, name) RS_FINDING_##constant,
    RS_FINDING_KINDS(X)
#undef X
        RS_FINDING_KIND_COUNT
} rs_finding_kind;

static inline const char *rs_finding_kind_name(rs_finding_kind kind)
{
#define X(constant, name) name,
    static const char *const names[] = {RS_FINDING_KINDS(X)};
#undef X
    return names[kind];
}
