#include "app/report/page.h"

#include <math.h>
#include <string.h>

#include "app/cli/say.h"
#include "app/report/html.h"
#include "app/report/media.h"
#include "app/report/page_tables.h"
#include "base/assets.h"
#include "base/file.h"

enum { MOST_PICTURED_FINDINGS = 12 };

/* An efficiency is drawn as good from the first, and as poor below the second. */
static const double GOOD_EFFICIENCY = 0.8;
static const double FAIR_EFFICIENCY = 0.6;

/* The policy has the browser run no script and fetch nothing, whatever the page holds. */
static void write_head(FILE *page, const rs_report *report)
{
    fputs("<!DOCTYPE html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n"
          "<meta http-equiv=Content-Security-Policy "
          "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src data:\">\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n<title>",
          page);
    rs_html_text(page, report->name);
    fprintf(page, " · Rankscape report</title>\n<style>\n%s</style>\n</head>\n",
            rs_asset_find("report/page.css")->bytes);
}

static void write_verdict(FILE *page, const rs_report *report)
{
    const rs_table *findings = &report->findings->table;
    fprintf(page, "<section class=\"verdict %s\">", report->verdict.name);
    rs_html_element(page, "h2", report->verdict.title.text);
    if (findings->row_count == 0)
        rs_html_element(page, "p", report->verdict.text);
    else
        fputs("<ol>", page);
    for (size_t row = 0; row < findings->row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        fprintf(page, "<li><a href=\"#finding-%zu\">", row + 1);
        rs_html_text(page, rs_finding_heading(&finding).text);
        fputs("</a>", page);
        rs_html_element(page, "span", rs_finding_cost(&finding).text);
        rs_html_bar(page, "hot", finding.share);
        fputs(row + 1 < findings->row_count ? "</li>" : "</li></ol>", page);
    }
    fputs("</section>\n", page);
}

static void write_efficiency(FILE *page, const rs_report *report)
{
    fputs("<section class=efficiency>\n", page);
    for (size_t index = 0; index < RS_FACTORS; index++) {
        const rs_factor *factor = &rs_factors[index];
        double share = report->factors[index];
        if (isnan(share) && index != RS_FACTOR_PARALLEL)
            continue;
        fprintf(page, "<div class=\"factor depth-%u\">", factor->depth);
        rs_html_element(page, "span class=title", factor->title);
        rs_html_element(page, "b", rs_label_percent(share).text);
        const char *lesser = share >= FAIR_EFFICIENCY ? "warm" : "hot";
        rs_html_bar(page, share >= GOOD_EFFICIENCY ? "calm" : lesser, share);
        rs_html_element(page, "small", factor->meaning);
        fputs("</div>\n", page);
    }
    fputs("</section>\n", page);
}

static void write_summary(FILE *page, const rs_report *report, const rs_requirements *requirements)
{
    fputs("<header><p class=brand>Rankscape report</p>", page);
    rs_html_element(page, "h1", report->name);
    rs_html_element(page, "p class=faint", report->extent);
    fputs("</header>\n", page);
    for (size_t index = 0; index < report->caveats.count; index++)
        rs_html_prose(page, "p class=caveat", report->caveats.items[index]);
    fputs("<div class=summary>", page);
    write_verdict(page, report);
    write_efficiency(page, report);
    fputs("</div>\n", page);
    for (size_t index = 0; index < requirements->count; index++) {
        const rs_requirement *asked = &requirements->items[index];
        char *text = rs_text_new("The requirement `%s` is %s: %s.", asked->text, asked->met ? "met" : "not met",
                                 rs_requirement_outcome(asked).text);
        rs_html_prose(page, asked->met ? "p class=met" : "p class=unmet", text);
        free(text);
    }
}

static void write_fact(FILE *page, const char *name, const char *opening, const char *value)
{
    if (!*value)
        return;
    fprintf(page, "<div><dt>%s</dt>", name);
    rs_html_element(page, opening, value);
    fputs("</div>", page);
}

static void write_finding(FILE *page, const rs_finding_row *finding, size_t row)
{
    fprintf(page, "<div class=words><h3><span class=number>%zu</span>", row + 1);
    rs_html_element(page, "span", finding->title);
    fputs("</h3>", page);
    rs_html_prose(page, "p class=lead", finding->text);
    fputs("<dl class=facts>", page);
    write_fact(page, "Cost", "dd class=cost", rs_finding_cost(finding).text);
    write_fact(page, "Who", "dd", rs_finding_ranks(finding).text);
    write_fact(page, "Where", "dd class=name", finding->region);
    write_fact(page, "When", "dd", rs_finding_period(finding).text);
    fputs("</dl><div class=advice><h4>What to try</h4>", page);
    rs_html_prose(page, "p", finding->advice);
    if (*finding->prediction) {
        fputs("<h4>Predicted by replay</h4>", page);
        rs_html_prose(page, "p", finding->prediction);
    }
    fputs("</div></div>\n", page);
}

/* Once a picture has failed, no other is tried. */
static void write_findings(const rs_media *media, const rs_table *findings, rs_error *no_pictures)
{
    FILE *page = media->page;
    if (findings->row_count > 0)
        fputs("<h2>Findings, the costliest first</h2><p class=faint>A cost is summed over the ranks, and its "
              "percentage is of all rank time.</p>\n",
              page);
    for (size_t row = 0; row < findings->row_count; row++) {
        rs_finding_row finding = rs_finding_row_at(findings, row);
        fprintf(page, "<article id=finding-%zu>", row + 1);
        write_finding(page, &finding, row);
        if (row < media->pictured_findings && no_pictures->kind == RS_ERROR_NONE)
            rs_media_write_finding(media, &finding, no_pictures);
        fputs("</article>\n", page);
    }
}

static void say_left_out(FILE *page, const char *what, const rs_error *reason)
{
    const char *stop = reason->message[strlen(reason->message) - 1] == '.' ? "" : ".";
    char *text = rs_text_new("the page leaves out the %s: %s%s", what, reason->message, stop);
    rs_say("%s", text);
    text[0] = 'T';
    rs_html_prose(page, "p class=caveat", text);
    free(text);
}

static bool write_page(FILE *page, const rs_report *report, const rs_requirements *requirements, rs_error *error)
{
    const rs_table *findings = &report->findings->table;
    rs_media media = {page, report->study, RS_MIN(findings->row_count, MOST_PICTURED_FINDINGS)};
    rs_error no_pictures = {0};
    rs_error no_sound = {0};
    write_head(page, report);
    fputs("<body><main>\n", page);
    write_summary(page, report, requirements);
    write_findings(&media, findings, &no_pictures);
    fputs("<h2>The whole run</h2>\n", page);
    if (no_pictures.kind != RS_ERROR_NONE || !rs_media_write_scenes(&media, &no_pictures))
        say_left_out(page, "pictures", &no_pictures);
    if (!rs_media_write_sound(&media, &no_sound))
        say_left_out(page, "sound", &no_sound);
    bool written = rs_page_write_tables(page, report->study, error);
    fputs("<footer>Made by Rankscape " RS_VERSION ". With the trace, <code>rankscape view</code> shows all of this "
          "down to single calls.</footer>\n</main></body>\n</html>\n",
          page);
    return written;
}

bool rs_page_write(const rs_report *report, const rs_requirements *requirements, const char *path, rs_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *page = open_memstream(&bytes, &size);
    if (!page)
        return rs_fail_errno(error, "cannot write %s", path);
    bool made = write_page(page, report, requirements, error);
    if (fclose(page) != 0 && made)
        made = rs_fail_errno(error, "cannot write %s", path);
    rs_output *output = made ? rs_output_open(path, error) : NULL;
    bool written = output &&
                   (rs_file_write(output->descriptor, bytes, size) || rs_fail_errno(error, "cannot write %s", path)) &&
                   rs_output_commit(output, error);
    rs_output_destroy(&output);
    free(bytes);
    return written;
}
