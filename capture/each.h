/* EACH(F, context, a, b, ...) is F(context, a), F(context, b), ... for up to twelve items, and nothing for none. */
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
#define EACH_12(F, context, item) F(context, item)
