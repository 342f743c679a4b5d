#include "app/cli/own_files.h"

#include <dirent.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

char *rs_own_folder_make(const char *parent, const char *stem, rs_error *error)
{
    char *folder = rs_text_new("%s/%s-XXXXXX", parent, stem);
    if (rs_folder_create(parent, error) &&
        (mkdtemp(folder) || rs_fail_errno(error, "cannot keep an index in %s", parent)))
        return folder;
    free(folder);
    return NULL;
}

void rs_own_folder_remove(char *folder)
{
    DIR *listing = folder ? opendir(folder) : NULL;
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));)
            unlinkat(dirfd(listing), entry->d_name, 0);
        closedir(listing);
        rmdir(folder);
    }
    free(folder);
}

char *rs_own_file_name(const char *ending)
{
    rs_label moment = {""};
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(moment.text, sizeof moment.text, "%F-%H%M%S", &local);
    char *working = getcwd(NULL, 0);
    const char *folder = working && access(working, W_OK) == 0 ? working : rs_folder_home();
    char *path = rs_text_new("%s/rankscape-%s.%s", folder, moment.text, ending);
    for (unsigned number = 2; lstat(path, &(struct stat){0}) == 0; number++) {
        free(path);
        path = rs_text_new("%s/rankscape-%s-%u.%s", folder, moment.text, number, ending);
    }
    free(working);
    return path;
}
