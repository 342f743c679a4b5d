/* EACH(F, context, a, b, ...) is F(context, a), F(context, b), ... for up to thirteen items, and nothing for none. */
#pragma once

#define EACH(F, context, ...) __VA_OPT__(EACH_1(F, context, __VA_ARGS__))
#define EACH_1(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_2(F, context, __VA_ARGS__))
#define EACH_2(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_3(F, context, __VA_ARGS__))
#define EACH_3(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_4(F, context, __VA_ARGS__))
#define EACH_4(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_5(F, context, __VA_ARGS__))
#define EACH_5(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_6(F, context, __VA_ARGS__))
#define EACH_6(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_7(F, context, __VA_ARGS__))
#define EACH_7(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_8(F, context, __VA_ARGS__))
#define EACH_8(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_9(F, context, __VA_ARGS__))
#define EACH_9(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_10(F, context, __VA_ARGS__))
#define EACH_10(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_11(F, context, __VA_ARGS__))
#define EACH_11(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_12(F, context, __VA_ARGS__))
#define EACH_12(F, context, item, ...) F(context, item) __VA_OPT__(, EACH_13(F, context, __VA_ARGS__))
#define EACH_13(F, context, item) F(context, item)

/* A list of parameters, and one that follows others. */
#define PARAMETERS(F, context, ...) PARAMETERS_##__VA_OPT__(SOME)(F, context, __VA_ARGS__)
#define PARAMETERS_(F, context, ...) void
#define PARAMETERS_SOME(F, context, ...) EACH(F, context, __VA_ARGS__)
#define MORE_PARAMETERS(F, context, ...) __VA_OPT__(, EACH(F, context, __VA_ARGS__))

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define AS_WORD(context, name) rs_word name
#define AS_IT_IS(context, name) name
/* NOLINTEND(bugprone-macro-parentheses) */
