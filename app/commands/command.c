#include "app/commands/command.h"

rs_option_lists rs_command_options(const rs_command *command)
{
    static const rs_option help[] = {{"help", 'h', NULL, "show this help"}, {0}};
    rs_option_lists lists = {0};
    for (size_t index = 0; index < RS_COMMAND_OPTION_LISTS && command->options[index]; index++)
        RS_ARRAY_PUSH(lists, command->options[index]);
    for (size_t index = 0; command->more_options && command->more_options(index); index++)
        RS_ARRAY_PUSH(lists, command->more_options(index));
    RS_ARRAY_PUSH(lists, help);
    RS_ARRAY_PUSH(lists, NULL);
    return lists;
}
