/* When the connection to a trace's host is lost: says so over the scene, and connects again in the background. */
#pragma once

#include <pthread.h>

#include "app/panels/ui.h"
#include "reduce/query/source.h"

typedef struct rs_reconnection {
    rs_source *sources[2]; /* of both runs; the second may be null */
    bool running;
    void (*wake)(void *unused);
    pthread_t thread;
    rs_progress progress;
    atomic_bool ended;
    rs_error failure; /* of the last attempt, once that has ended */
} rs_reconnection;

struct rs_desk;

/* These do nothing while all is connected. Returns whether it took the key. */
bool rs_reconnection_press(struct rs_desk *desk, uint32_t key);
void rs_panel_reconnection(rs_ui *ui, struct rs_desk *desk, rs_box pane);

void rs_reconnection_release(rs_reconnection *reconnection);
