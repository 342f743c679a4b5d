#include "app/commands/command.h"
#include "audio/sound_map.h"

static bool describe(const char *name, rs_error *error)
{
    const rs_sound_map *map = rs_sound_map_open(name, error);
    if (!map)
        return false;
    rs_text_print(stdout, name);
    printf(": %s\n", map->title);
    for (size_t index = 0; index < map->stream_count; index++)
        printf("  %-10s  %s\n", map->streams[index].name, map->streams[index].caption);
    rs_sound_map_destroy(&map);
    return true;
}

static bool list(rs_error *error)
{
    for (size_t index = 0; rs_sound_map_shipped(index); index++) {
        if (!describe(rs_sound_map_shipped(index), error))
            return false;
        putchar('\n');
    }
    puts("Hear one with --map NAME. `rankscape sounds NAME --print > mine.ini` starts a map of your own.");
    return true;
}

static bool print_file(const char *name, rs_error *error)
{
    if (!name)
        return rs_fail_usage(error, "--print needs the name of a shipped map: `rankscape %s`",
                             rs_command_sounds.example);
    const char *text = rs_sound_map_text(name, error);
    if (text)
        fputs(text, stdout);
    return text != NULL;
}

static int run(const rs_arguments *arguments, rs_error *error)
{
    const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
    if (rs_arguments_has(arguments, "print"))
        return print_file(name, error) ? RS_EXIT_DONE : RS_EXIT_FAILED;
    return (name ? describe(name, error) : list(error)) ? RS_EXIT_DONE : RS_EXIT_FAILED;
}

static const rs_option options[] = {
    {"print", 0, NULL, "print a shipped map's file, as the start of your own"},
    {0},
};

const rs_command rs_command_sounds = {
    .name = "sounds",
    .operands = "[NAME|FILE]",
    .summary = "list the sound maps, print one, or check your own",
    .description = "A sound map says what in a trace drives which sound; listen, view and render take one as --map.\n"
                   "Without a name this lists the shipped maps. With a name or a file it checks that map and lists\n"
                   "its streams.",
    .example = "sounds balance --print",
    .most_operands = 1,
    .options = {options},
    .run = run,
};
