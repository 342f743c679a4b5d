#include "render3d/font.h"

#include <fontconfig/fontconfig.h>

#include "base/memory.h"

static char *matching_path(FcConfig *configuration, FcPattern *wanted, unsigned character)
{
    FcConfigSubstitute(configuration, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultNoMatch;
    FcPattern *match = FcFontMatch(configuration, wanted, &result);
    if (!match)
        return NULL;
    FcChar8 *file = NULL;
    FcCharSet *characters = NULL;
    bool fits = FcPatternGetString(match, FC_FILE, 0, &file) == FcResultMatch &&
                FcPatternGetCharSet(match, FC_CHARSET, 0, &characters) == FcResultMatch &&
                FcCharSetHasChar(characters, character);
    char *path = fits ? rs_text_new("%s", (const char *)file) : NULL;
    FcPatternDestroy(match);
    return path;
}

static char *find(bool strong, unsigned character)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)"Inter,DejaVu Sans,sans-serif:scalable=true:color=false");
    FcCharSet *characters = FcCharSetCreate();
    FcCharSetAddChar(characters, character);
    FcPatternAddCharSet(wanted, FC_CHARSET, characters);
    FcPatternAddInteger(wanted, FC_WEIGHT, strong ? FC_WEIGHT_SEMIBOLD : FC_WEIGHT_REGULAR);
    /* A configuration of its own, because the shared one is never freed. */
    FcConfig *configuration = FcInitLoadConfigAndFonts();
    char *path = configuration ? matching_path(configuration, wanted, character) : NULL;
    if (configuration)
        FcConfigDestroy(configuration);
    FcCharSetDestroy(characters);
    FcPatternDestroy(wanted);
    return path;
}

char *rs_font_find(bool strong, rs_error *error)
{
    char *path = find(strong, 'a');
    if (!path)
        rs_error_set(error, RS_ERROR_FAILED, "no font was found. Install one, such as the package fonts-inter.");
    return path;
}

char *rs_font_find_character(unsigned character)
{
    return find(false, character);
}
