#include "packaging/describe.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    rs_error error = {0};
    if (argc == 3 && strcmp(argv[1], "man") == 0)
        rs_man_write(argv[2], &error);
    else if (argc == 2 && strcmp(argv[1], "bash") == 0)
        rs_completion_print_bash();
    else if (argc == 2 && strcmp(argv[1], "zsh") == 0)
        rs_completion_print_zsh();
    else
        rs_error_set(&error, RS_ERROR_USAGE, "usage: describe man FOLDER | bash | zsh");
    if (error.kind == RS_ERROR_NONE)
        return fflush(stdout) == 0 ? RS_EXIT_DONE : RS_EXIT_FAILED;
    fprintf(stderr, "%s\n", error.message);
    return RS_EXIT_FAILED;
}
