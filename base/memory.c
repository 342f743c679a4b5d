#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/units.h"

enum { ARENA_BLOCK_BYTES = 32 * 1024, FIRST_ARRAY_CAPACITY = 16 };

struct rs_arena_block {
    struct rs_arena_block *older;
    size_t used;
    size_t size;
    alignas(max_align_t) unsigned char bytes[];
};

static _Noreturn void out_of_memory(void)
{
    fputs("rankscape: out of memory\n", stderr);
    _exit(1);
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        out_of_memory();
    return RS_MAX(bytes, 1);
}

void *rs_allocate(size_t count, size_t size)
{
    void *memory = calloc(1, product(count, size));
    if (!memory)
        out_of_memory();
    return memory;
}

void *rs_allocate_table(size_t count, size_t size)
{
    const size_t huge_page = (size_t)2 << 20;
    char *memory = rs_allocate(count, size);
    size_t skipped = -(uintptr_t)memory % huge_page;
    if (count * size >= skipped + huge_page)
        madvise(memory + skipped, (count * size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
    return memory;
}

void *rs_reallocate(void *memory, size_t count, size_t size)
{
    void *moved = realloc(memory, product(count, size));
    if (!moved)
        out_of_memory();
    return moved;
}

void *rs_array_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t doubled = RS_MAX(2 * *capacity, FIRST_ARRAY_CAPACITY);
    *capacity = RS_MAX(doubled, needed);
    return rs_reallocate(items, *capacity, size);
}

void *rs_arena_allocate(rs_arena *arena, size_t count, size_t size)
{
    size_t bytes = (product(count, size) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct rs_arena_block *block = arena->newest;
    if (!block || block->size - block->used < bytes) {
        size_t block_size = RS_MAX(bytes, ARENA_BLOCK_BYTES);
        block = rs_allocate(1, sizeof *block + block_size);
        block->older = arena->newest;
        block->size = block_size;
        arena->newest = block;
    }
    void *memory = block->bytes + block->used;
    block->used += bytes;
    return memory;
}

char *rs_arena_text(rs_arena *arena, const char *text, size_t length)
{
    return memcpy(rs_arena_allocate(arena, length + 1, 1), text, length);
}

static char *format_list(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *rs_arena_format(rs_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    char *kept = rs_arena_text(arena, text, strlen(text));
    free(text);
    return kept;
}

void rs_arena_release(rs_arena *arena)
{
    while (arena->newest) {
        struct rs_arena_block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

char *rs_text_new(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}
