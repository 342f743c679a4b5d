#include "app/panels/reconnection.h"

#include <ctype.h>

#include "app/panels/button.h"
#include "app/panels/desk.h"
#include "app/panels/lettering.h"

enum { REASON_LINES = 4 };

static const float WIDTH = 560;

static const rs_error *loss_of(const rs_desk *desk)
{
    const rs_error *loss = rs_source_connection(desk->source).loss;
    return loss || !desk->second.study ? loss : rs_source_connection(desk->second.study->source).loss;
}

static void *reconnect(void *argument)
{
    rs_reconnection *self = argument;
    for (size_t run = 0; run < RS_COUNT(self->sources) && self->failure.kind == RS_ERROR_NONE; run++)
        if (self->sources[run] && rs_source_connection(self->sources[run]).loss)
            rs_source_reconnect(self->sources[run], &self->progress, &self->failure);
    self->ended = true;
    if (self->wake)
        self->wake(NULL);
    return NULL;
}

static bool has_changed(const rs_reconnection *self)
{
    return !self->running && self->failure.kind == RS_ERROR_DAMAGED;
}

static void begin(rs_desk *desk)
{
    rs_reconnection *self = &desk->reconnection;
    if (has_changed(self)) {
        desk->errand = RS_ERRAND_OPEN_AGAIN;
        return;
    }
    bool has_second = desk->second.study && rs_source_connection(desk->second.study->source).host;
    *self = (rs_reconnection){
        {desk->asking.source, has_second ? desk->second.study->source : NULL}, true, desk->asking.wake};
    if (pthread_create(&self->thread, NULL, reconnect, self) != 0)
        *self = (rs_reconnection){.failure = {RS_ERROR_FAILED, "no thread can be started to connect again"}};
}

void rs_reconnection_release(rs_reconnection *reconnection)
{
    if (!reconnection->running)
        return;
    reconnection->progress.cancelled = true;
    pthread_join(reconnection->thread, NULL);
    reconnection->running = false;
}

bool rs_reconnection_press(rs_desk *desk, uint32_t key)
{
    bool takes = key == RS_KEY_ENTER && !desk->reconnection.running && loss_of(desk);
    if (takes)
        begin(desk);
    return takes;
}

static char *explain(const rs_reconnection *self, const rs_error *loss)
{
    if (self->running)
        return rs_text_new("Connecting again. Any password is asked for in the terminal.");
    if (has_changed(self))
        return rs_text_new("%s. What you see is of the trace as it was.", self->failure.message);
    bool failed = self->failure.kind != RS_ERROR_NONE && self->failure.kind != RS_ERROR_CANCELLED;
    char *text = rs_text_new("%s. The view and the selection are kept.", (failed ? &self->failure : loss)->message);
    text[0] = (char)toupper((unsigned char)text[0]);
    return text;
}

void rs_panel_reconnection(rs_ui *ui, rs_desk *desk, rs_box pane)
{
    rs_reconnection *self = &desk->reconnection;
    if (self->ended)
        rs_reconnection_release(self);
    const rs_error *loss = loss_of(desk);
    if (!loss)
        return;
    char *text = explain(self, loss);
    rs_pen pen = rs_pen_plain(ui, RS_TYPE_SMALL);
    float width = fminf(WIDTH, rs_box_width(pane) - 2 * RS_UI_MARGIN);
    float height = RS_UI_CONTROL + RS_UI_GAP / 2 + rs_pen_height(ui, pen, width - 2 * RS_UI_MARGIN, REASON_LINES, text);
    rs_box card = rs_box_around(rs_box_middle(pane), width, height + 2 * RS_UI_MARGIN);
    rs_toolkit_begin_area(ui->toolkit, "reconnection", card, RS_AREA_FLOATING);
    rs_toolkit_fill(ui->toolkit, card, RS_UI_RADIUS, ui->palette->surface);
    rs_toolkit_outline(ui->toolkit, card, RS_UI_RADIUS, 1, ui->palette->caution);
    rs_box inner = rs_box_inset(card, RS_UI_MARGIN, RS_UI_MARGIN);
    rs_box title = rs_box_cut_top(&inner, RS_UI_CONTROL);
    rs_button button = {"reconnect",
                        .text = self->running       ? "Cancel"
                                : has_changed(self) ? "Open it again"
                                                    : "Reconnect",
                        .look = self->running ? RS_BUTTON_RAISED : RS_BUTTON_MAIN,
                        .tip = self->running ? "Stop connecting" : "Log in again, and go on where you were",
                        .key = self->running ? NULL : "Enter"};
    bool clicked = rs_button_right(ui, &title, &button);
    rs_pen_write(ui, (rs_pen){.type = RS_TYPE_TITLE, .color = ui->palette->caution}, title, "Not connected");
    inner.top += RS_UI_GAP / 2;
    rs_pen_wrap(ui, pen, &inner, REASON_LINES, text);
    rs_toolkit_end_area(ui->toolkit);
    free(text);
    if (clicked && self->running)
        self->progress.cancelled = true;
    else if (clicked)
        begin(desk);
}
