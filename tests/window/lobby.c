#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "app/lobby/browser.h"
#include "base/assets.h"
#include "base/file.h"
#include "base/user_file.h"
#include "tests/support/scratch.h"

static rs_browser browser;
static rs_error error;

static void enter_folder(void)
{
    const rs_asset *run = rs_asset_find("recordings/imbalance.rks");
    cr_assert(rs_folder_create(scratch_path("runs/old"), &error) && mkfifo(scratch_path("runs/pipe"), 0600) == 0);
    const char *const traces[] = {"runs/run10", "runs/run9.rks", "runs/.hidden", "runs/old/first.rks"};
    for (size_t index = 0; index < RS_COUNT(traces); index++)
        cr_assert(rs_user_file_write(scratch_path(traces[index]), run->bytes, run->size, &error));
    cr_assert(rs_user_file_write(scratch_path("runs/notes.rks"), "hello", strlen("hello"), &error));
    rs_browser_enter(&browser, scratch_path("runs"));
}

static void leave_folder(void)
{
    rs_browser_release(&browser);
}

TestSuite(browser, .init = enter_folder, .fini = leave_folder);

static void type(const char *text)
{
    snprintf(browser.typed, sizeof browser.typed, "%s", text);
    rs_browser_follow(&browser);
    while (rs_browser_advance(&browser))
        continue;
}

Test(browser, traces_are_told_by_content_and_come_first)
{
    const char *const names[] = {"run9.rks", "run10", "old", "notes.rks", "pipe"};
    type("");
    cr_assert_eq(browser.rows.count, RS_COUNT(names));
    for (size_t row = 0; row < RS_COUNT(names); row++) {
        cr_assert_str_eq(browser.rows.items[row]->name, names[row]);
        cr_assert_eq(browser.rows.items[row]->kind == RS_ENTRY_TRACE, row < 2);
    }
    type(".h");
    cr_assert_str_eq(browser.chosen->name, ".hidden");
}

Test(browser, a_name_or_a_path_is_typed)
{
    type("OL");
    cr_assert_null(rs_browser_accept(&browser));
    cr_assert_str_eq(basename(browser.listed), "old");
    rs_browser_leave(&browser);
    cr_assert_str_eq(browser.chosen->name, "old");
    type("../runs/old/fi");
    rs_browser_complete(&browser);
    cr_assert_str_eq(browser.typed, "../runs/old/first.rks");
    char *path = rs_browser_accept(&browser);
    cr_assert(path && strstr(path, "/runs/old/first.rks") && !strstr(path, ".."));
    free(path);
    type("nowhere/");
    cr_assert(browser.rows.count == 0 && strstr(browser.trouble.message, "nowhere"));
}
