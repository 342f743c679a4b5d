#include "app/launch/team.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "app/launch/line.h"
#include "base/text.h"

enum { PATIENCE_S = 60, FRESH_S = 30, NAP_NS = 10 * RS_MILLISECOND };

static bool read_number(const char *variable, uint32_t *number)
{
    const char *text = getenv(variable);
    char *end = NULL;
    *number = text ? (uint32_t)strtoul(text, &end, 10) : 0;
    return text && end != text && *end == '\0';
}

rs_team rs_team_find(char *const *launch)
{
    static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                               {"PMI_RANK", "PMI_SIZE"},
                                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
    for (size_t index = 0; index < RS_COUNT(variables) && !rs_launch_is_launcher(launch); index++) {
        rs_team team;
        if (read_number(variables[index][0], &team.rank) && read_number(variables[index][1], &team.size) &&
            team.rank < team.size)
            return team;
    }
    return (rs_team){0, 1};
}

/* Not every file system has locks, and the first wrapper may have ended already. */
static bool is_claimed(const char *path, time_t began)
{
    char *marker = rs_text_new("%s/" RS_LOG_MARKER_NAME, path);
    struct stat status;
    bool fresh = stat(marker, &status) == 0 && status.st_mtime >= began - FRESH_S;
    free(marker);
    return fresh || rs_place_is_live(path);
}

static bool await_place(rs_place *place, const char *path, bool force, rs_error *error)
{
    *place = (rs_place){.marker = -1};
    struct stat status;
    if (!force && stat(path, &status) == 0 && !S_ISDIR(status.st_mode))
        return rs_fail_cancelled(error);
    for (time_t began = time(NULL); time(NULL) < began + PATIENCE_S; nanosleep(&(struct timespec){0, NAP_NS}, NULL))
        if (is_claimed(path, began) && (place->folder = realpath(path, NULL)))
            return true;
    return rs_fail(error, "%s did not appear on this node. Record to a folder that every node sees", path);
}

static char *path_in(const rs_place *place, const char *name)
{
    return rs_text_new("%s/%s", place->folder, name);
}

bool rs_team_take_place(rs_team team, rs_place *place, const char *path, bool force, rs_error *error)
{
    return team.rank > 0 ? await_place(place, path, force, error) : rs_place_claim(place, path, force, error);
}

/* Each adds a byte. Where appending is not atomic the count falls short, and the folder stays as it is. */
static bool is_last(rs_team team, const rs_place *place)
{
    char *path = path_in(place, RS_PLACE_ENDED_NAME);
    int descriptor = open(path, O_CREAT | O_APPEND | O_WRONLY | O_CLOEXEC, 0666);
    free(path);
    if (descriptor < 0)
        return false;
    struct flock whole = {.l_type = F_WRLCK};
    fcntl(descriptor, F_SETLKW, &whole);
    bool last = write(descriptor, ".", 1) == 1 && lseek(descriptor, 0, SEEK_CUR) == team.size;
    close(descriptor);
    return last;
}

bool rs_team_leave(rs_team team, rs_place *place)
{
    if (team.size == 1)
        return true;
    if (!is_last(team, place))
        return false;
    char *previous = place->previous ? NULL : rs_place_find_previous(place->folder);
    /* Only what was put aside beside the recording is ever taken for it. */
    size_t stem = strlen(place->folder);
    if (previous && strncmp(previous, place->folder, stem) == 0 && previous[stem] && !strchr(previous + stem, '/'))
        place->previous = previous;
    else
        free(previous);
    return true;
}
