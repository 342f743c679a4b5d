#include "app/window/screenshot.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "app/export/png_stream.h"
#include "base/text.h"

static char *fresh_path(const char *folder)
{
    rs_label moment = {""};
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(moment.text, sizeof moment.text, "%F-%H%M%S", &local);
    char *path = rs_text_new("%s/rankscape-%s.png", folder, moment.text);
    for (unsigned number = 2; lstat(path, &(struct stat){0}) == 0; number++) {
        free(path);
        path = rs_text_new("%s/rankscape-%s-%u.png", folder, moment.text, number);
    }
    return path;
}

static bool write_image(const rs_image *image, const char *path, rs_error *error)
{
    rs_output *output = rs_output_open(path, error);
    if (!output)
        return false;
    rs_png_stream *stream = rs_png_stream_create(output, image->width, image->height);
    bool written = true;
    /* The image has its bottom row first. */
    for (size_t row = image->height; written && row-- > 0;)
        written = rs_png_stream_add(stream, &(rs_image){0, image->width, 1, &image->pixels[row * image->width]}, error);
    written = written && rs_output_commit(output, error);
    rs_png_stream_destroy(&stream);
    rs_output_destroy(&output);
    return written;
}

char *rs_screenshot_save(rs_display *display, rs_error *error)
{
    rs_screen screen = rs_display_screen(display);
    rs_color *pixels = rs_display_read(display, screen);
    char *working = getcwd(NULL, 0);
    char *path = fresh_path(working && access(working, W_OK) == 0 ? working : rs_folder_home());
    if (!write_image(&(rs_image){0, screen.width, screen.height, pixels}, path, error)) {
        free(path);
        path = NULL;
    }
    free(working);
    free(pixels);
    return path;
}
