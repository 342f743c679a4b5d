/* Build tool: `embed OUTPUT.c FILE...` writes the table that base/assets.h declares. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { BYTES_A_LINE = 24 };

/* The last two parts of the path. */
static const char *asset_name(const char *path)
{
    const char *name = path;
    for (const char *slash = strchr(path, '/'); slash && strchr(slash + 1, '/'); slash = strchr(slash + 1, '/'))
        name = slash + 1;
    return name;
}

static bool write_bytes(FILE *output, int index, const char *path)
{
    FILE *input = fopen(path, "rb");
    if (!input) {
        perror(path);
        return false;
    }
    fprintf(output, "static const unsigned char asset_%d[] = {", index);
    size_t count = 0;
    for (int byte = fgetc(input); byte != EOF; byte = fgetc(input))
        fprintf(output, "%s%d,", count++ % BYTES_A_LINE ? "" : "\n", byte);
    fputs("0};\n", output);
    bool read = !ferror(input);
    fclose(input);
    return read;
}

int main(int argc, char **argv)
{
    FILE *output = argc > 1 ? fopen(argv[1], "w") : NULL;
    if (!output)
        return 1;
    bool written = true;
    fputs("#include \"base/assets.h\"\n", output);
    for (int index = 2; index < argc; index++)
        written = written && write_bytes(output, index, argv[index]);
    fputs("const rs_asset rs_assets[] = {\n", output);
    for (int index = 2; index < argc; index++)
        fprintf(output, "{\"%s\", (const char *)asset_%d, sizeof asset_%d - 1},\n", asset_name(argv[index]), index,
                index);
    fputs("{0}};\n", output);
    return fclose(output) == 0 && written ? 0 : 1;
}
