#include "app/lessons/handout.h"

#include <string.h>
#include <unistd.h>

#include "app/cli/say.h"
#include "base/file.h"
#include "base/user_file.h"
#include "reduce/remote/address.h"

/* As a word for the shell, in the value of a variable of make. */
static const char *for_make(const char *word, rs_arena *texts)
{
    word = rs_shell_word(word, texts);
    char *escaped = RS_ARENA_NEW(texts, char, 2 * strlen(word) + 1);
    for (char *end = escaped; *word; *end++ = (char)(*word == '\n' ? '?' : *word), word++)
        if (*word == '$' || *word == '#')
            *end++ = *word == '$' ? '$' : '\\';
    return escaped;
}

#define ORIGINAL ".original"

/* The output is kept only of a run that ends well. */
#define RECORD                                                                                                      \
    "$(RANKSCAPE) record --yield -o $@ -- $(MPIEXEC) -n $(RANKS) ./$< >$(@:.rks=.txt); \\\n"                        \
    "\t    status=$$?; cat $(@:.rks=.txt); \\\n"                                                                    \
    "\t    [ $$status != 124 ] || echo 'The run did not end in $(PATIENCE) s, so it was stopped on purpose.'; \\\n" \
    "\t    [ $$status = 0 ] || rm $(@:.rks=.txt); exit $$status\n"

#define COMPARE_RESULTS                                                                               \
    "\t@[ -e run.rks ] || { echo 'Not fixed: the program did not get through MPI_Init.'; exit 1; }\n" \
    "\t@right=$(or $(RESULT_$(RANKS)),$$(grep -s ^" RS_RESULT_WORD " before-$(RANKS).txt)); \\\n"     \
    "\t    own=$$(grep -s ^" RS_RESULT_WORD " run.txt); \\\n"                                         \
    "\t    [ -z \"$$right\" ] || [ ! -e run.txt ] || [ \"$$own\" = \"$$right\" ] || \\\n"             \
    "\t    { echo \"Not fixed: it should print '$$right', and prints '$$own'.\"; exit 1; }\n"

static const char HEAD[] = "# make report   build the program, record a run, and say what is wrong with it\n"
                           "# make view     look at the run, and listen to it\n"
                           "# make check    judge your fix\n"
                           "# Each takes RANKS=2 for another number of ranks.\n"
                           "MPICC ?= mpicc\nMPIEXEC ?= mpiexec\nCFLAGS ?= -O1 -g -Wall -Wno-stringop-overflow\n";

static const char RULES[] = "$(PROGRAM) " ORIGINAL ": %: %.c $(wildcard *.h)\n\t$(MPICC) $(CFLAGS) $< -o $@ -lm\n\n"
                            "# A run that hangs is stopped after PATIENCE seconds.\n"
                            "run.rks: $(PROGRAM)\n\trm -rf $@\n\t-timeout --foreground $(PATIENCE) " RECORD "\n"
                            "# The program as it was handed over, to compare with.\n"
                            "before-$(RANKS).rks: " ORIGINAL "\n\trm -rf $@\n\t" RECORD "\n"
                            "# For a flaw that does not show on one computer: the run on a simulated cluster.\n"
                            "simulated.rks: run.rks\n\t$(RANKSCAPE) replay $< --machine $(MACHINE) --force -o $@\n\n"
                            "report view: $(SHOWN)\n\t$(RANKSCAPE) $@ $<\n\n"
                            "check: $(BEFORE) run.rks\n" COMPARE_RESULTS
                            "\t$(RANKSCAPE) learn $(LESSON) --check run.rks $(BEFORE:%=--before %)\n\n"
                            ".PHONY: run.rks report view check\n.DEFAULT_GOAL = $(PROGRAM)\n";

static const char *makefile_of(const rs_lesson *lesson, rs_arena *texts)
{
    enum { HANG_PATIENCE_S = 5, PATIENCE_S = 60 };
    char *program = realpath("/proc/self/exe", NULL);
    const char *source = lesson->sources.items[0].name;
    bool hangs = lesson->flaws & 1U << RS_FINDING_HANG;
    const char *results = "";
    for (const rs_lesson_result *result = lesson->results.items; result < lesson->results.items + lesson->results.count;
         result++)
        results = rs_arena_format(texts, "%sRESULT_%u = %s\n", results, result->ranks, for_make(result->line, texts));
    const char *text = rs_arena_format(
        texts,
        "%sRANKSCAPE ?= %s\nPROGRAM = %.*s\nLESSON = %s\nRANKS = %u\nPATIENCE = %d\nMACHINE = "
        "%s\nSHOWN = %s\nBEFORE = %s\n%s\n%s",
        HEAD, for_make(program ? program : "rankscape", texts), (int)(strlen(source) - strlen(".c")), source,
        for_make(lesson->handle, texts), lesson->ranks, hangs ? HANG_PATIENCE_S : PATIENCE_S,
        for_make(lesson->machine ? lesson->machine : "ethernet", texts), lesson->machine ? "simulated.rks" : "run.rks",
        hangs ? "" : "before-$(RANKS).rks", results, RULES);
    free(program);
    return text;
}

static bool hand_over(const char *path, const void *bytes, size_t size, rs_error *error)
{
    if (access(path, F_OK) != 0)
        return rs_user_file_write(path, bytes, size, error);
    rs_mapping there = {0};
    if (!rs_mapping_open(&there, path, error))
        return false;
    if (there.size != size || (size > 0 && memcmp(there.bytes, bytes, size) != 0))
        rs_say("%s is there already and differs, so it is kept. Remove it to start over.", path);
    rs_mapping_release(&there);
    return true;
}

static bool copy_file(const rs_lesson_file *file, const char *folder, rs_arena *texts, rs_error *error)
{
    const char *path = rs_arena_format(texts, "%s/%s", folder, file->name);
    if (file->asset)
        return hand_over(path, file->asset->bytes, file->asset->size, error);
    rs_mapping content = {0};
    bool copied = rs_mapping_open(&content, file->path, error) && hand_over(path, content.bytes, content.size, error);
    rs_mapping_release(&content);
    return copied;
}

static void explain(const rs_lesson *lesson, const char *folder, bool with_solution)
{
    rs_text_print(stdout, folder);
    printf(" holds %s and a Makefile.\n", lesson->sources.items[0].name);
    if (*lesson->task)
        printf("\nYour task: %s\n", lesson->task);
    if (lesson->machine)
        puts("\nThis flaw needs simulation: your run is recorded here, and then replayed on a cluster's network.");
    puts("\nIn that folder:\n  make report   what is wrong\n  make view     see and hear it\n  make check    judge "
         "your fix");
    if (with_solution)
        printf("  make check PROGRAM=%.*s   the same for the solution\n",
               (int)(strlen(lesson->solution.name) - strlen(".c")), lesson->solution.name);
}

bool rs_handout_write(rs_lesson *lesson, const char *folder, bool with_solution, rs_error *error)
{
    if (lesson->sources.count == 0 || (with_solution && !lesson->solution.name))
        return rs_fail(error, "%s has nothing to hand over. Name the program in it, as `%s = FILE.c`",
                       lesson->file.file, lesson->sources.count ? "solution" : "source");
    rs_arena *texts = &lesson->file.texts;
    const char *makefile = makefile_of(lesson, texts);
    bool written = rs_folder_create(folder, error) &&
                   hand_over(rs_arena_format(texts, "%s/Makefile", folder), makefile, strlen(makefile), error) &&
                   (!with_solution || copy_file(&lesson->solution, folder, texts, error));
    rs_lesson_file original = lesson->sources.items[0];
    original.name = ORIGINAL ".c";
    written = written && copy_file(&original, folder, texts, error);
    for (size_t index = 0; written && index < lesson->sources.count; index++)
        written = copy_file(&lesson->sources.items[index], folder, texts, error);
    if (written)
        explain(lesson, folder, with_solution);
    return written;
}
