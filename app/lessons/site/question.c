#include "app/lessons/site/question.h"

#include "app/report/html.h"
#include "scenes/ticks.h"

enum { MOST_RANK_BUTTONS = 32 };

rs_target_kind rs_question_targets(const rs_lesson_page *question)
{
    if (question->kind != RS_LESSON_QUESTION || question->answer == RS_ANSWER_FLAW)
        return RS_TARGET_NONE;
    return question->answer == RS_ANSWER_MOMENT ? RS_TARGET_MOMENT : RS_TARGET_RANK;
}

static bool is_right_moment(const rs_site_step *step, size_t moment)
{
    return rs_answer_key_accepts(&step->chapter->work.key, RS_ANSWER_MOMENT,
                                 rs_moment_at(step->stop.view.window, moment));
}

void rs_question_frame(rs_site_step *step)
{
    if (rs_question_targets(step->words) != RS_TARGET_MOMENT)
        return;
    for (size_t moment = 0; moment < RS_MOMENTS; moment++)
        if (is_right_moment(step, moment))
            return;
    rs_view_show_window(&step->stop.view, step->stop.view.bounds);
}

static void write_right_values(const rs_site_step *step)
{
    const rs_answer_key *key = &step->chapter->work.key;
    rs_sought_answer sought = step->words->answer;
    if (sought == RS_ANSWER_FLAW) {
        fprintf(step->page, "%zu ", key->choice);
    } else if (sought == RS_ANSWER_MOMENT) {
        for (size_t moment = 0; moment < RS_MOMENTS; moment++)
            if (is_right_moment(step, moment))
                fprintf(step->page, "%zu ", moment);
    } else {
        rs_rank_list ranks = rs_answer_key_ranks(key, sought);
        for (size_t index = 0; index < ranks.count; index++)
            fprintf(step->page, "%u ", ranks.items[index]);
    }
}

static void write_choices(FILE *page)
{
    fputs("<form class=choices>", page);
    for (size_t index = 0; index < RS_DIAGNOSIS_CHOICES; index++) {
        fprintf(page, "<button type=button data-value=%zu>", index);
        rs_html_text(page, rs_diagnosis_choices[index].text);
        fputs("</button>\n", page);
    }
    fputs("</form>\n", page);
}

static void write_ranks(FILE *page, uint32_t count)
{
    fputs("<form class=\"ranks scripted\"><p class=faint>Click in the picture, or choose the rank here.</p>", page);
    if (count > MOST_RANK_BUTTONS)
        fprintf(page,
                "<input type=number required min=0 max=%u aria-label=Rank placeholder=Rank><button>Answer</button>",
                count - 1);
    for (uint32_t rank = 0; rank < count && count <= MOST_RANK_BUTTONS; rank++)
        fprintf(page, "<button type=button data-value=%u aria-label=\"Rank %u\">%u</button>", rank, rank, rank);
    fputs("</form>\n", page);
}

static void write_moments(FILE *page, rs_window window)
{
    fprintf(page,
            "<form class=\"moments scripted\"><p class=faint>Click in the picture, or slide to the moment here.</p>"
            "<input type=range min=0 max=%d value=0 aria-label=Moment data-times=\"",
            RS_MOMENTS - 1);
    for (size_t moment = 0; moment < RS_MOMENTS; moment++)
        fprintf(page, "%s|", rs_label_within(rs_moment_at(window, moment), window).text);
    fputs("\"><output></output><button>Answer</button></form>\n", page);
}

static void write_folds(const rs_site_step *step)
{
    FILE *page = step->page;
    const rs_lesson_page *words = step->words;
    const rs_answer_key *key = &step->chapter->work.key;
    for (size_t index = 0; index < words->hints.count; index++) {
        fprintf(page, "<details class=\"hint unscripted\"><summary>%s hint</summary>", index ? "Another" : "A");
        rs_html_prose(page, "p", words->hints.items[index]);
        fputs("</details>\n", page);
    }
    fputs("<details class=answer><summary>Show the answer</summary><div class=\"card good\" tabindex=-1>"
          "<h3>The answer: ",
          page);
    rs_html_text(page, rs_answer_key_phrase(key, words->answer).text);
    fputs("</h3>", page);
    rs_html_prose(page, "p", words->explanation);
    fputs("</div>", page);
    if (words->is_last_question) {
        rs_html_element(page, "h4", "What the report says");
        rs_html_prose(page, "p class=aside", key->flaw.text);
    }
    fputs("</details>\n", page);
}

void rs_question_write(const rs_site_step *step)
{
    FILE *page = step->page;
    fputs("<div class=question data-right=\"", page);
    write_right_values(step);
    fputs("\">", page);
    if (step->words->answer == RS_ANSWER_FLAW)
        write_choices(page);
    else if (step->words->answer == RS_ANSWER_MOMENT)
        write_moments(page, step->stop.view.window);
    else
        write_ranks(page, step->chapter->study.ranks.count);
    fputs("<div class=\"card miss\" role=status></div>", page);
    write_folds(step);
    fputs("</div>\n", page);
}
