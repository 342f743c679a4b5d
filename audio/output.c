#include "audio/output.h"

const char *rs_hearing_name(rs_hearing hearing)
{
    static const char *const names[RS_HEARING_COUNT] = {"auto", "headphones", "speakers", "mono"};
    return names[hearing];
}
