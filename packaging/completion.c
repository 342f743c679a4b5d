#include <stdio.h>
#include <string.h>

#include "packaging/describe.h"

/* Several modules have an option of one name. It is offered once, with the words of them all. */
typedef struct offer {
    const rs_option *option;
    const char *words;
} offer;

typedef RS_ARRAY(offer) offers;

static offers offers_of(rs_arena *texts, const rs_command *command)
{
    offers all = {0};
    rs_option_lists lists = rs_command_options(command);
    for (const rs_option *const *list = lists.items; *list; list++) {
        for (const rs_option *option = *list; option->name; option++) {
            size_t place = 0;
            while (place < all.count && strcmp(all.items[place].option->name, option->name) != 0)
                place++;
            const char *words = rs_words_of_option(texts, option);
            if (place == all.count)
                RS_ARRAY_PUSH(all, (offer){option, words});
            else if (*words)
                all.items[place].words = rs_arena_format(texts, "%s %s", all.items[place].words, words);
        }
    }
    RS_ARRAY_RELEASE(lists);
    return all;
}

static void print_bash_case(rs_arena *texts, const rs_command *command)
{
    offers all = offers_of(texts, command);
    printf("    %s)\n        launches=%s\n        options='", command->name, command->launches ? "yes" : "");
    for (size_t index = 0; index < all.count; index++)
        printf("%s--%s", index > 0 ? " " : "", all.items[index].option->name);
    printf("'\n        operands=(");
    for (size_t place = 0; place < RS_WORDED_OPERANDS; place++)
        printf("%s'%s'", place > 0 ? " " : "", rs_words_of_operand(texts, command, place));
    printf(")\n        values=(");
    for (const offer *each = all.items; each < all.items + all.count; each++) {
        const char *path = rs_option_takes_path(each->option) ? "/" : "";
        if (!each->option->value)
            continue;
        printf("\n            [--%s]='%s%s'", each->option->name, path, each->words);
        if (each->option->letter)
            printf(" [-%c]='%s%s'", each->option->letter, path, each->words);
    }
    puts(")\n        ;;");
    RS_ARRAY_RELEASE(all);
}

static const char BASH_HEAD[] =
    "# Completion of rankscape for bash.\n"
    "\n"
    "# Offers its words, and paths too if they begin with a slash.\n"
    "_rankscape_offer() {\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"${1#/}\" -- \"$word\")\n"
    "    if [[ $1 == /* ]]; then\n"
    "        compopt -o filenames 2>/dev/null\n"
    "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$word\")\n"
    "    fi\n"
    "}\n"
    "\n"
    "_rankscape() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} first=2 launches='' options='' operands=()\n"
    "    local -A values=()\n";

static const char BASH_TAIL[] = "    esac\n"
                                "    local index each option='' place=0\n"
                                "    for ((index = first; index < COMP_CWORD; index++)); do\n"
                                "        each=${COMP_WORDS[index]}\n"
                                "        if [[ $each == = || -z $each ]]; then continue; fi\n"
                                "        if [[ $option ]]; then option=''\n"
                                "        elif [[ $each == -* && ${values[$each]+known} ]]; then option=$each\n"
                                "        elif [[ $each == -- ]]; then options=''\n"
                                "        elif [[ $each != -* ]]; then\n"
                                "            place=$((place + 1))\n"
                                "            if [[ $launches ]]; then options='' values=(); fi\n"
                                "        fi\n"
                                "    done\n"
                                "    if [[ $word == = ]]; then word=''; fi\n"
                                "    if ((COMP_CWORD == 1)); then\n"
                                "        _rankscape_offer \"$commands --help --version\"\n"
                                "        ((${#COMPREPLY[@]} > 0)) || _rankscape_offer /\n"
                                "    elif [[ $command == help ]]; then _rankscape_offer \"$commands\"\n"
                                "    elif [[ $option ]]; then _rankscape_offer \"${values[$option]}\"\n"
                                "    elif [[ $word == -* ]]; then _rankscape_offer \"$options\"\n"
                                "    elif [[ $launches && $place == 0 && $word != */* ]]; then\n"
                                "        mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
                                "    else\n"
                                "        _rankscape_offer \"${operands[place]}\"\n"
                                "        ((${#COMPREPLY[@]} > 0)) || _rankscape_offer /\n"
                                "    fi\n"
                                "}\n"
                                "\n"
                                "complete -F _rankscape rankscape\n";

void rs_completion_print_bash(void)
{
    rs_arena texts = {0};
    printf("%s    local commands='", BASH_HEAD);
    for (const rs_command *const *command = rs_commands; *command; command++)
        printf("%s%s", command == rs_commands ? "" : " ", (*command)->name);
    puts("'\n"
         "    if [[ \" $commands help \" != *\" $command \"* ]]; then command=view first=1; fi\n"
         "    case $command in");
    for (const rs_command *const *command = rs_commands; *command; command++)
        print_bash_case(&texts, *command);
    fputs(BASH_TAIL, stdout);
    rs_arena_release(&texts);
}

/* Within single quotes, as a part of what _arguments reads. */
static void print_zsh_text(const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text == '\n' ? ' ' : *text);
    }
}

static void print_zsh_action(const char *words, bool paths)
{
    if (*words && paths)
        printf("{_alternative \"names\\:name\\:(%s)\" files\\:file\\:_files}", words);
    else if (*words)
        printf("(%s)", words);
    else
        fputs(paths ? "_files" : " ", stdout);
}

static void print_zsh_option(const offer *each)
{
    const rs_option *option = each->option;
    const char *equals = option->value ? "=" : "";
    if (option->letter)
        printf("            {'*-%c','*--%s%s'}'[", option->letter, option->name, equals);
    else
        printf("            '*--%s%s[", option->name, equals);
    print_zsh_text(option->help);
    putchar(']');
    if (option->value) {
        fputs(*option->value == '[' ? "::" : ":", stdout);
        print_zsh_text(option->value);
        putchar(':');
        print_zsh_action(each->words, rs_option_takes_path(option));
    }
    puts("' \\");
}

static void print_zsh_case(rs_arena *texts, const rs_command *command)
{
    offers all = offers_of(texts, command);
    printf("    %s)\n        _arguments -S \\\n", command->name);
    for (size_t index = 0; index < all.count; index++)
        print_zsh_option(&all.items[index]);
    for (size_t place = 0; place < RS_MIN(command->most_operands, RS_WORDED_OPERANDS) && !command->launches; place++) {
        printf("            '%zu:operand:", place + 1);
        print_zsh_action(rs_words_of_operand(texts, command, place), command != &rs_command_synth);
        puts("' \\");
    }
    printf("            %s\n        ;;\n", command->launches ? "'*::launch:_normal'" : "'*:file:_files'");
    RS_ARRAY_RELEASE(all);
}

void rs_completion_print_zsh(void)
{
    rs_arena texts = {0};
    puts("#compdef rankscape\n\nlocal -a subcommands=(");
    for (const rs_command *const *command = rs_commands; *command; command++) {
        printf("    '%s:", (*command)->name);
        print_zsh_text((*command)->summary);
        puts("'");
    }
    puts(")\n"
         "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
         "    _describe command subcommands || _files\n"
         "    return\n"
         "fi\n"
         "local subcommand=view\n"
         "if [[ -n ${(M)subcommands:#${(b)words[2]}:*} ]]; then\n"
         "    subcommand=$words[2]\n"
         "    shift words\n"
         "    ((CURRENT--))\n"
         "fi\n"
         "case $subcommand in");
    for (const rs_command *const *command = rs_commands; *command; command++)
        print_zsh_case(&texts, *command);
    puts("esac");
    rs_arena_release(&texts);
}
