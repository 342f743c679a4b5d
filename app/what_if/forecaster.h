/* Replays a run on a thread of its own, which sleeps while it has nothing to do. One thread uses it, and only its
 * destruction waits. */
#pragma once

#include "app/what_if/supposition.h"

typedef struct rs_forecaster rs_forecaster;

/* What it points to must outlive the forecaster. */
typedef struct rs_forecaster_parameters {
    const rs_study *study;         /* all ranks are replayed, in its window */
    const rs_arguments *arguments; /* with which that was opened */
    void (*wake)(void *unused);    /* called on another thread when there is news */
} rs_forecaster_parameters;

rs_forecaster *rs_forecaster_create(const rs_forecaster_parameters *parameters, rs_error *error);
void rs_forecaster_destroy(rs_forecaster **forecaster);

/* Gives up the question before. With `opens`, the prediction is also opened as a run, once the question has stood for
 * a moment. That run has no files with a name, so nothing is left of it however the program ends. */
void rs_forecaster_ask(rs_forecaster *self, const rs_supposition *supposition, bool opens);
void rs_forecaster_give_up(rs_forecaster *self);

/* Opens the run of a question that was asked without that. */
void rs_forecaster_open(rs_forecaster *self);

/* Writes a prediction to a file that it names, whatever is asked meanwhile. It does nothing while one is written. */
void rs_forecaster_save(rs_forecaster *self, const rs_supposition *supposition);

typedef enum rs_forecaster_task {
    RS_FORECASTER_IDLE,
    RS_FORECASTER_READING, /* the run, which it does once */
    RS_FORECASTER_REPLAYING,
    RS_FORECASTER_OPENING,
    RS_FORECASTER_SAVING,
} rs_forecaster_task;

/* Each piece of news is given once. All but `saving` is about the last question. */
typedef struct rs_forecast {
    rs_forecaster_task task;
    double share; /* of the task that is done */
    bool predicted;
    rs_prediction prediction;
    rs_study run;     /* has no source unless it is news; then release it. It has no path */
    rs_error failure; /* of no kind unless it is news */
    rs_error saving;  /* of any kind: where it was saved, or why not. Empty unless it is news */
} rs_forecast;

rs_forecast rs_forecaster_news(rs_forecaster *self);
