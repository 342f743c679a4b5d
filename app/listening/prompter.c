#include "app/listening/prompter.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

enum { MOST_BAR_CELLS = 30, USUAL_COLUMNS = 80 };

/* Brackets, percentage and blanks, and the last column, where some terminals wrap. */
enum { FRAME_COLUMNS = 10 };

rs_prompter rs_prompter_open(bool plain)
{
    const char *terminal = getenv("TERM");
    bool dumb = !terminal || strcmp(terminal, "dumb") == 0;
    return (rs_prompter){.plain = plain || dumb || !isatty(STDOUT_FILENO) || !isatty(STDERR_FILENO)};
}

void rs_prompter_wipe(rs_prompter *prompter)
{
    if (prompter->drawn)
        fputs("\r\033[K", stderr);
    prompter->drawn = false;
}

void rs_prompter_caption(rs_prompter *prompter, const rs_caption *caption)
{
    rs_prompter_wipe(prompter);
    rs_caption_print(caption, !prompter->plain);
    fflush(stdout);
}

static int terminal_columns(void)
{
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : USUAL_COLUMNS;
}

void rs_prompter_progress(rs_prompter *prompter, double share, const char *note)
{
    if (prompter->plain)
        return;
    /* A line that wraps cannot be drawn over. */
    int cells = RS_MIN(terminal_columns() - FRAME_COLUMNS - (int)rs_text_length(note), MOST_BAR_CELLS);
    if (cells <= 0)
        return;
    char bar[MOST_BAR_CELLS + 1] = "";
    for (int cell = 0; cell < cells; cell++)
        bar[cell] = cell < share * cells ? '=' : ' ';
    fprintf(stderr, "\r[%s] %3.0f%%  %s\033[K", bar, 100 * share, note);
    prompter->drawn = true;
}
