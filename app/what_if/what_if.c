#include <string.h>

#include "app/panels/desk.h"
#include "app/panels/flow_editor.h"
#include "app/panels/mixer.h"
#include "base/settings.h"

enum { MOST_EVENTS_UNASKED = 2000000 };

static void list_machines(rs_what_if *self)
{
    const rs_named_machine *own = &self->setup.machine;
    for (size_t index = 0; self->machine_count + 1 < RS_WHAT_IF_MACHINES; index++) {
        rs_label name = rs_settings_built_in("machines", index);
        if (!*name.text)
            break;
        rs_machine_file *file = rs_machine_file_open(name.text, &(rs_error){0});
        if (!file)
            continue;
        rs_named_machine *machine = &self->machines[self->machine_count++];
        *machine = (rs_named_machine){rs_arena_format(&self->texts, "%s", name.text), file};
        if (own->file && strcmp(own->name, name.text) == 0)
            self->supposed.machine = *machine;
    }
    self->built_in_count = self->machine_count;
    if (!own->file || self->supposed.machine.file)
        return;
    char *path = realpath(own->name, NULL);
    self->supposed.machine =
        (rs_named_machine){rs_arena_format(&self->texts, "%s", path ? path : own->name), own->file};
    self->machines[self->machine_count++] = self->supposed.machine;
    free(path);
}

static bool prepare(rs_what_if *self, void (*wake)(void *))
{
    if (self->forecaster)
        return true;
    self->forecaster =
        rs_forecaster_create(&(rs_forecaster_parameters){self->study, self->setup.arguments, wake}, &self->notice);
    if (!self->forecaster)
        return false;
    self->disposal = rs_disposal_create();
    list_machines(self);
    return true;
}

void rs_what_if_release(rs_what_if *self)
{
    rs_forecaster_destroy(&self->forecaster);
    rs_disposal_destroy(&self->disposal);
    rs_study_release(&self->run);
    for (size_t index = 0; index < self->built_in_count; index++)
        rs_machine_file_destroy(&self->machines[index].file);
    rs_arena_release(&self->texts);
    *self = (rs_what_if){0};
}

void rs_desk_toggle_what_if(rs_desk *desk, double unused)
{
    rs_what_if *self = &desk->what_if;
    desk->helping = false;
    if (self->open && !desk->habits.mixing && !desk->habits.side_hidden) {
        self->open = false;
    } else if (desk->renewal) {
        desk->notice = "A recording that is followed cannot be replayed. Open it without --follow";
    } else if (!prepare(self, desk->asking.wake)) {
        desk->notice = self->notice.message;
    } else {
        if (desk->habits.mixing)
            rs_desk_toggle_mixer(desk, 0);
        desk->habits.side_hidden = desk->editor->open = false;
        self->open = true;
    }
}

bool rs_what_if_is_large(const rs_what_if *self)
{
    return rs_source_summary(self->study->source)->events > MOST_EVENTS_UNASKED;
}

bool rs_what_if_is_busy(const rs_what_if *self)
{
    return self->task != RS_FORECASTER_IDLE;
}

bool rs_what_if_is_current(const rs_what_if *self)
{
    return self->open && self->answered && self->prediction.measured > 0 &&
           rs_supposition_equal(&self->supposed, &self->asked);
}

rs_label rs_what_if_state(const rs_what_if *self)
{
    rs_label state = {""};
    if (rs_what_if_is_current(self))
        snprintf(state.text, sizeof state.text, "predicted %.32s", rs_label_time(self->prediction.predicted).text);
    return state;
}

static void keep_asking(rs_what_if *self)
{
    if (self->asking && !self->open)
        rs_forecaster_give_up(self->forecaster);
    if (self->open && (!self->asking || !rs_supposition_equal(&self->supposed, &self->asked))) {
        bool opens = !rs_what_if_is_large(self) && !rs_supposition_changes_nothing(&self->supposed);
        self->asked = self->supposed;
        self->answered = false;
        rs_forecaster_ask(self->forecaster, &self->asked, opens);
    }
    self->asking = self->open;
}

static void take_figures(rs_desk *desk, const rs_forecast *news)
{
    rs_what_if *self = &desk->what_if;
    self->task = news->task;
    self->share = news->share;
    if (news->predicted || news->failure.kind != RS_ERROR_NONE) {
        /* A figure holds even if there was no room to open the run. */
        if (news->predicted || !self->answered)
            self->prediction = news->prediction;
        self->failure = news->failure;
        self->answered = true;
    }
    if (*news->saving.message) {
        self->notice = news->saving;
        desk->notice = self->notice.message;
    }
}

/* Takes over the run. Without a source, it is none. */
static void change_run(rs_desk *desk, const rs_study *run)
{
    rs_what_if *self = &desk->what_if;
    if (!self->run.source) {
        self->displaced = desk->second.study;
        self->displaced_shift = desk->view.pairing.shift;
    }
    rs_second_run_dismiss(desk, self->disposal);
    rs_disposal_add(self->disposal, (rs_refuse){.source = self->run.source});
    self->run.source = NULL;
    rs_study_release(&self->run);
    self->run = *run;
    self->run_supposed = self->asked;

    rs_second_choice choice = {self->displaced, .shift = self->displaced_shift};
    if (run->source)
        choice = (rs_second_choice){&self->run, rs_supposition_title(&self->asked),
                                    run->window.from - self->study->window.from};
    rs_second_run_change(desk, self->study, choice);
}

bool rs_desk_advance_what_if(rs_desk *desk)
{
    rs_what_if *self = &desk->what_if;
    if (!self->forecaster)
        return false;
    keep_asking(self);
    rs_forecast news = rs_forecaster_news(self->forecaster);
    take_figures(desk, &news);
    bool failed = self->answered && self->failure.kind != RS_ERROR_NONE;
    bool lapsed = self->run.source && (!self->open || failed || rs_supposition_changes_nothing(&self->asked));
    if (news.run.source || lapsed)
        change_run(desk, &news.run);
    return news.run.source || lapsed;
}
