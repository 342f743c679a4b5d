#include <criterion/criterion.h>
#include <string.h>

#include "base/settings.h"

static rs_settings parsed(const char *text)
{
    rs_settings settings = {0};
    rs_error error;
    cr_assert(rs_settings_parse(&settings, "a.ini", text, strlen(text), &error), "%s", error.message);
    return settings;
}

Test(settings, keep_order_lines_and_empty_sections)
{
    rs_settings settings =
        parsed("\xEF\xBB\xBFtop = 1\r\n\r\n[ empty ] ; why\r[b]\n  one = 1\n\ttwo: a \\\n b\nthree=");
    cr_assert_eq(settings.sections.count, 3);
    cr_assert_str_eq(rs_stanza_find(&settings.sections.items[0], "top")->value, "1");
    cr_assert_str_eq(settings.sections.items[1].name, "empty");
    cr_assert_eq(settings.sections.items[1].place.line, 3);
    const rs_stanza *last = &settings.sections.items[2];
    cr_assert_eq(last->settings.count, 3);
    cr_assert_str_eq(last->settings.items[1].value, "a b");
    cr_assert_eq(last->settings.items[1].place.line, 6);
    cr_assert_eq(last->settings.items[2].place.line, 8);
    rs_settings_release(&settings);
}

Test(settings, tell_comments_from_text)
{
    static const char *const cases[][3] = {
        {"k = 20 ; bins", "20", "20 ; bins"},           {"k = 20 # bins", "20", "20 # bins"},
        {"k = #ff0000", "#ff0000", "#ff0000"},          {"k = a;b rank #3", "a;b rank #3", "a;b rank #3"},
        {"k = \"a ; b\" ; c", "a ; b", "a ; b"},        {"k = x == 'a # b'", "x == 'a # b'", "x == 'a # b'"},
        {"k = C:\\runs\\", "C:\\runs\\", "C:\\runs\\"},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        rs_settings settings = parsed(cases[index][0]);
        const rs_setting *setting = rs_stanza_find(settings.sections.items, "k");
        cr_expect_str_eq(setting->value, cases[index][1]);
        cr_expect_str_eq(setting->prose, cases[index][2]);
        rs_settings_release(&settings);
    }
}

Test(settings, lose_nothing_of_a_long_line)
{
    char *text = rs_text_new("# %09999d\nk = %09999d", 0, 7);
    rs_settings settings = parsed(text);
    cr_assert_eq(settings.sections.items->settings.count, 1);
    cr_assert_str_eq(rs_stanza_find(settings.sections.items, "k")->value, strrchr(text, ' ') + 1);
    rs_settings_release(&settings);
    free(text);
}

Test(settings, refuse_what_would_be_cut_or_ignored)
{
    static const char *const cases[] = {
        "\n[a] k = 1", "\n[a", "\n[]", "\nwords", "\n= 1", "\n[a-heading-that-is-longer-than-what-inih-keeps-of-one]"};
    for (size_t index = 0; index < RS_COUNT(cases); index++) {
        rs_settings settings = {0};
        rs_error error;
        cr_assert_not(rs_settings_parse(&settings, "a.ini", cases[index], strlen(cases[index]), &error));
        cr_expect_eq(strncmp(error.message, "a.ini:2: ", 9), 0, "%s", error.message);
        rs_settings_release(&settings);
    }
}

Test(settings, read_numbers_and_words)
{
    rs_settings settings = parsed("gain = 0.5\nlevel = 0,5\ncount = 1.000\nwave = sqare\nversion = 2");
    const rs_stanza *top = settings.sections.items;
    rs_error error;
    double number = 0;
    unsigned word = 0;
    cr_assert(rs_stanza_number(top, "gain", 0, 1, &number, &error) && number == 0.5);
    cr_assert(rs_stanza_number(top, "absent", 0, 1, &number, &error) && number == 0.5);
    cr_assert_not(rs_stanza_number(top, "gain", 1, 2, &number, &error));
    cr_assert_not(rs_stanza_number(top, "level", 0, 1, &number, &error));
    cr_assert_not(rs_stanza_count(top, "count", 1, 9999, &(uint64_t){0}, &error));
    cr_assert_not(rs_stanza_word(top, "wave", "sine|square", &word, &error));
    cr_assert_str_eq(error.message, "a.ini:4: 'wave' cannot be 'sqare'. Did you mean 'square'?");
    cr_assert(rs_settings_version(&settings, "map", 2, &word, &error) && word == 2);
    cr_assert_not(rs_settings_version(&settings, "map", 1, NULL, &error));
    rs_settings_release(&settings);
}
