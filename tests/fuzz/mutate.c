/* mutate TARGET COUNT LATEST SEED...: runs a target on each seed, and then on so many mutations of them, which are the
 * same every time. Each input is first written to the file LATEST, where the one that failed stays. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/fuzz/files.h"
#include "tests/support/random.h"

enum { MOST_CHANGES = 4, LONGEST_PIECE = 64, HANG_SECONDS = 60 };

static const uint64_t EDGES[] = {
    0, 1, 0x7f, 0xff, 0xffff, 1 << 22, INT32_MAX, UINT32_MAX, INT64_MAX, UINT64_MAX, 0x7ff0000000000000};
static const char *const NUMBERS[] = {"0",     "-1",  "2147483647", "4294967295",          "4000000",
                                      "1e308", "nan", "1e-320",     "9223372036854775807", "-9223372036854775808"};

typedef struct mutant {
    unsigned char *bytes;
    size_t size;
} mutant;

static void replace(mutant *self, size_t at, size_t length, const void *piece, size_t size)
{
    length = RS_MIN(length, self->size - at);
    memmove(self->bytes + at + size, self->bytes + at + length, self->size - at - length);
    memcpy(self->bytes + at, piece, size);
    self->size = self->size - length + size;
}

static void replace_number(mutant *self, size_t at, const char *number)
{
    while (at < self->size && !isdigit(self->bytes[at]))
        at++;
    size_t end = at;
    while (end < self->size && isdigit(self->bytes[end]))
        end++;
    replace(self, at, end - at, number, strlen(number));
}

static void put_edge(mutant *self, size_t at, uint64_t *state)
{
    size_t width = (size_t)1 << random_below(state, 4);
    uint64_t edge = EDGES[random_below(state, RS_COUNT(EDGES))];
    if (random_below(state, 2))
        edge = __builtin_bswap64(edge) >> (64 - 8 * width);
    replace(self, at - at % RS_MIN(width, 4), width, &edge, width);
}

static void change(mutant *self, fuzz_input seed, uint64_t *state)
{
    size_t at = (size_t)random_below(state, (int64_t)self->size);
    size_t from = (size_t)random_below(state, (int64_t)seed.size);
    size_t length = (size_t)random_below(state, (int64_t)RS_MIN(LONGEST_PIECE, seed.size - from));
    int64_t kind = random_below(state, 16);
    if (kind < 4)
        self->bytes[at] ^= 1U << random_below(state, 8);
    else if (kind < 8)
        put_edge(self, at, state);
    else if (kind < 12)
        replace_number(self, at, NUMBERS[random_below(state, RS_COUNT(NUMBERS))]);
    else if (kind < 15)
        replace(self, at, kind == 12 ? 0 : length, seed.bytes + from, kind == 13 ? 0 : length);
    else
        self->size = at;
}

static void run(const fuzz_target *target, const char *latest, fuzz_input input)
{
    unsigned char *exact = fuzz_copy(input);
    fuzz_write(latest, input);
    alarm(HANG_SECONDS);
    target->run((fuzz_input){exact, input.size, input.thorough}, target->subject);
    free(exact);
}

static void run_seed(const fuzz_target *target, const char *latest, fuzz_input seed, long count)
{
    run(target, latest, seed);
    uint64_t state = 0;
    mutant changed = {RS_NEW(unsigned char, seed.size + MOST_CHANGES * LONGEST_PIECE)};
    for (; count > 0; count--) {
        changed.size = seed.size;
        memcpy(changed.bytes, seed.bytes, seed.size);
        for (int64_t changes = random_below(&state, MOST_CHANGES); changes >= 0; changes--)
            change(&changed, seed, &state);
        run(target, latest, (fuzz_input){changed.bytes, changed.size});
    }
    free(changed.bytes);
}

int main(int count, char **words)
{
    enum { FIRST_SEED = 4 };
    if (count <= FIRST_SEED) {
        fputs("usage: mutate TARGET COUNT LATEST SEED..., with full paths\n", stderr);
        return 2;
    }
    const fuzz_target *target = fuzz_target_begin(words[1]);
    for (int word = FIRST_SEED; word < count; word++) {
        rs_mapping file;
        rs_error error = {.message = "a seed is empty"};
        if (!rs_mapping_open(&file, words[word], &error) || !file.bytes) {
            fprintf(stderr, "mutate: %s\n", error.message);
            return 1;
        }
        run_seed(target, words[3], (fuzz_input){file.bytes, file.size, true},
                 strtol(words[2], NULL, 10) / (count - FIRST_SEED));
        rs_mapping_release(&file);
    }
    return 0;
}
