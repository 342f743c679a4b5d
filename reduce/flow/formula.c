#include "reduce/flow/formula.h"

#include <math.h>
#include <string.h>

#include "reduce/flow/functions.h"
#include "reduce/flow/tokens.h"

/* Reading and evaluating recurse, at most once a token. */
enum { MOST_TOKENS = 1000 };

typedef enum level { LEVEL_OR, LEVEL_AND, LEVEL_NOT, LEVEL_COMPARISON, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_SIGN } level;

static const struct {
    const char *symbol;
    level binds;
} infixes[] = {
    {"or", LEVEL_OR},           {"and", LEVEL_AND},       {"==", LEVEL_COMPARISON}, {"!=", LEVEL_COMPARISON},
    {"<", LEVEL_COMPARISON},    {"<=", LEVEL_COMPARISON}, {">", LEVEL_COMPARISON},  {">=", LEVEL_COMPARISON},
    {"like", LEVEL_COMPARISON}, {"+", LEVEL_SUM},         {"-", LEVEL_SUM},         {"*", LEVEL_PRODUCT},
    {"/", LEVEL_PRODUCT},       {"%", LEVEL_PRODUCT},
};

typedef struct parser {
    rs_scope scope;
    rs_file_line place;
    const char *next;
    rs_token token;
    size_t tokens_read;
    const char *text_due; /* where an operand starts that is compared with text */
    rs_arena *arena;
    rs_error *error;
} parser;

static const rs_formula *parse_from(parser *self, level lowest);

static bool advance(parser *self)
{
    if (++self->tokens_read > MOST_TOKENS)
        return rs_fail_at(self->error, self->place, "the formula is too long. Derive parts of it as columns first");
    return rs_token_read(&self->token, &self->next, self->place, self->arena, self->error);
}

static bool is_at(const parser *self, const char *symbol)
{
    return self->token.kind == RS_TOKEN_SYMBOL && strcmp(self->token.text, symbol) == 0;
}

static bool fail_expecting(const parser *self, const char *wanted)
{
    if (self->token.kind == RS_TOKEN_END)
        return rs_fail_at(self->error, self->place, "the formula ends where %s should follow", wanted);
    bool splits_a_number = is_at(self, ",") && *self->next >= '0' && *self->next <= '9';
    return rs_fail_at(self->error, self->place, "expected %s at '%.40s'%s", wanted, self->token.start,
                      splits_a_number ? ". Write numbers with a decimal point, and no commas" : "");
}

static bool step_over(parser *self, const char *symbol, const char *wanted)
{
    return is_at(self, symbol) ? advance(self) : fail_expecting(self, wanted);
}

static const rs_formula *keep(const parser *self, rs_formula formula)
{
    rs_formula *kept = RS_ARENA_NEW(self->arena, rs_formula, 1);
    *kept = formula;
    return kept;
}

static const rs_formula *add_aggregate(parser *self, rs_formula call)
{
    const rs_formula *percent = call.arguments[1];
    bool is_share = percent && percent->quantity.type == RS_COLUMN_SHARE;
    call.constant.number = !percent               ? 0.5
                           : percent->is_constant ? percent->constant.number / (is_share ? 1 : 100)
                                                  : NAN;
    if (!(call.constant.number >= 0 && call.constant.number <= 1)) {
        rs_error_set_at(self->error, self->place, NULL, "a percentile is a constant from 0 to 100");
        return NULL;
    }
    size_t column = self->scope.columns->columns.count + self->scope.aggregates->count;
    RS_ARRAY_PUSH(*self->scope.aggregates, call);
    return keep(self, (rs_formula){.quantity = call.quantity, .column = column});
}

static const rs_formula *make_call(parser *self, const char *name, rs_formula call)
{
    for (size_t index = 0; index < call.argument_count; index++)
        if (!call.arguments[index])
            return NULL;
    if (!rs_callable_bind(&call, name, self->place, self->error))
        return NULL;
    if (!call.function->aggregate)
        return keep(self, call);
    if (self->scope.aggregates)
        return add_aggregate(self, call);
    rs_error_set_at(self->error, self->place, NULL,
                    "'%s' sums up many rows, so it belongs in a [group], and not within another aggregate", name);
    return NULL;
}

/* Looks ahead from a call's opening bracket, since min(a) is an aggregate and min(a, b) is none. */
static size_t count_arguments(parser ahead)
{
    size_t commas = 0;
    bool empty = true;
    for (int depth = 1; advance(&ahead) && ahead.token.kind != RS_TOKEN_END; empty = false) {
        depth += is_at(&ahead, "(") - is_at(&ahead, ")");
        commas += depth == 1 && is_at(&ahead, ",");
        if (depth == 0)
            break;
    }
    return empty ? 0 : commas + 1;
}

static bool parse_arguments(parser *self, rs_formula *call)
{
    if (!advance(self))
        return false;
    if (is_at(self, "*") && self->next[strspn(self->next, " ")] == ')')
        return rs_fail_at(self->error, self->place, "'*' stands for no column. To count rows, write count()");
    while (!is_at(self, ")") && call->argument_count < RS_MOST_ARGUMENTS) {
        if (call->argument_count > 0 && !step_over(self, ",", "',' or ')'"))
            return false;
        call->arguments[call->argument_count] = parse_from(self, LEVEL_OR);
        if (!call->arguments[call->argument_count++])
            return false;
    }
    return step_over(self, ")", "')'");
}

static const rs_formula *parse_call(parser *self, const char *name)
{
    rs_scope outer = self->scope;
    if (outer.members) {
        parser ahead = *self;
        ahead.error = &(rs_error){0};
        /* An unknown function is the mistake to report, and not the columns in it. */
        if (!rs_callable_is_scalar(name, count_arguments(ahead)))
            self->scope = (rs_scope){outer.members};
    }
    rs_formula call = {0};
    bool parsed = parse_arguments(self, &call);
    self->scope = outer;
    return parsed ? make_call(self, name, call) : NULL;
}

static bool fail_column(const parser *self, rs_token token, const rs_choice *choice)
{
    const char *name = token.text;
    if (self->scope.members && rs_table_column(self->scope.members, name) != RS_NO_COLUMN)
        return rs_fail_at(self->error, self->place,
                          "a group has many values of '%s'. Write an aggregate such as sum(%s), or add it to 'by'",
                          name, name);
    if (self->scope.members && strcmp(name, "count") == 0)
        return rs_fail_at(self->error, self->place, "there is no column 'count' here. Did you mean 'count()'?");
    /* Tables for people leave the unit out of their headings. */
    if (rs_table_column(self->scope.columns, rs_arena_format(self->arena, "%s_s", name)) != RS_NO_COLUMN)
        return rs_fail_at(self->error, self->place, "there is no column '%s' here. Did you mean '%s_s'?", name, name);
    if (token.start == self->text_due && !*choice->suggested)
        return rs_fail_at(self->error, self->place, "there is no column '%s' here. If it is text, write \"%s\"", name,
                          name);
    return rs_fail_choice(self->error, self->place, choice, "there is no column '%s' here", name);
}

static const rs_formula *make_column(const parser *self, rs_token token)
{
    const rs_table *table = self->scope.columns;
    rs_choice choice = {.nearest.typed = token.text};
    for (size_t column = 0; column < table->columns.count; column++)
        if (rs_choice_offer(&choice, table->columns.items[column].name))
            return keep(self, (rs_formula){rs_quantity_of(table->columns.items[column].type), .column = column});
    fail_column(self, token, &choice);
    return NULL;
}

static const rs_formula *parse_operand(parser *self)
{
    rs_token token = self->token;
    bool is_prefix = is_at(self, "-") || is_at(self, "not");
    if (token.kind == RS_TOKEN_END || (token.kind == RS_TOKEN_SYMBOL && !is_prefix && !is_at(self, "("))) {
        fail_expecting(self, "a column, a number or quoted text");
        return NULL;
    }
    if (!advance(self))
        return NULL;
    if (token.kind == RS_TOKEN_CONSTANT)
        return keep(self, (rs_formula){token.quantity, .is_constant = true, .constant = token.value});
    if (token.kind == RS_TOKEN_NAME)
        return is_at(self, "(") ? parse_call(self, token.text) : make_column(self, token);
    if (is_prefix) {
        const rs_formula *operand = parse_from(self, *token.text == '-' ? LEVEL_SIGN : LEVEL_NOT);
        return make_call(self, token.text, (rs_formula){.arguments = {operand}, .argument_count = 1});
    }
    const rs_formula *inner = parse_from(self, LEVEL_OR);
    return inner && step_over(self, ")", "')'") ? inner : NULL;
}

/* Reads as far as the operators bind at least as tightly as `lowest`. */
static const rs_formula *parse_from(parser *self, level lowest)
{
    const rs_formula *left = parse_operand(self);
    while (left) {
        size_t index = 0;
        while (index < RS_COUNT(infixes) && !is_at(self, infixes[index].symbol))
            index++;
        if (index == RS_COUNT(infixes) || infixes[index].binds < lowest)
            break;
        if (!advance(self))
            return NULL;
        if (left->quantity.type == RS_COLUMN_TEXT)
            self->text_due = self->token.start;
        const rs_formula *right = parse_from(self, infixes[index].binds + 1);
        left = make_call(self, infixes[index].symbol, (rs_formula){.arguments = {left, right}, .argument_count = 2});
    }
    return left;
}

static const rs_formula *parse_text(const char *text, rs_file_line place, const rs_scope *scope, rs_arena *arena,
                                    rs_error *error)
{
    parser self = {.scope = *scope, .place = place, .next = text, .arena = arena, .error = error};
    const rs_formula *formula = advance(&self) ? parse_from(&self, LEVEL_OR) : NULL;
    return formula && (self.token.kind == RS_TOKEN_END || fail_expecting(&self, "an operator")) ? formula : NULL;
}

const rs_formula *rs_formula_parse(const rs_setting *setting, const rs_scope *scope, rs_arena *arena, rs_error *error)
{
    bool quoted = strcmp(setting->value, setting->formula) != 0;
    if (!quoted || !parse_text(setting->value, setting->place, scope, arena, &(rs_error){0}))
        return parse_text(setting->formula, setting->place, scope, arena, error);
    rs_error_set_at(error, setting->place, NULL,
                    "%s could be text or a formula. Leave out the quotes to compute it, or put it in brackets for text",
                    setting->formula);
    return NULL;
}

bool rs_formula_read(const rs_formula **formula, const rs_stanza *section, const char *key, rs_column_type type,
                     const rs_table *columns, rs_arena *arena, rs_error *error)
{
    const rs_setting *setting = rs_stanza_find(section, key);
    *formula = NULL;
    if (!setting)
        return true;
    *formula = parse_text(setting->value, setting->place, &(rs_scope){columns}, arena, error);
    if (*formula && !rs_quantity_fits((*formula)->quantity, type))
        return rs_fail_at(
            error, setting->place, "'%s' takes %s, and '%s' is %s. Compare it, or convert it by arithmetic", key,
            rs_quantity_name(rs_quantity_of(type)), setting->value, rs_quantity_name((*formula)->quantity));
    return *formula != NULL;
}

bool rs_formula_constant(const rs_stanza *section, const char *key, rs_column_type type, double *number,
                         rs_error *error)
{
    rs_arena arena = {0};
    const rs_formula *formula;
    rs_column_type fractional = rs_quantity_fractional(rs_quantity_of(type)).type;
    bool read = rs_formula_read(&formula, section, key, fractional, &(rs_table){0}, &arena, error);
    if (read && formula)
        *number = rs_formula_evaluate(formula, &(rs_value){0}).number;
    rs_arena_release(&arena);
    return read;
}
