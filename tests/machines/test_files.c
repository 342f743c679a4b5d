/* Machine files, placements, and the files that calibration writes. */
#include <string.h>

#include "reduce/machines/calibration.h"
#include "tests/machines/rig.h"

static const rs_machine_changes AS_IS = {0};

Test(files, version_1_is_read)
{
    rs_machine *machine = rig_machine(SAMPLE, AS_IS, 4);
    rs_machine_facts facts = rig_facts();
    cr_expect_str_eq(facts.title, "Sample; of version 1");
    cr_expect_str_eq(facts.model, "measured");
    cr_expect(facts.nominal && facts.latency == 100 && facts.bytes_a_second == 1e9);
    cr_expect(machine->speed == 1.5 && !machine->synchronises && !machine->frees_calls);
    cr_expect(machine->eager_bytes[0] == 2000 && machine->eager_bytes[1] == 1000);
    cr_expect_arr_eq(machine->nodes, ((uint32_t[]){0, 1, 0, 1}), 4 * sizeof(uint32_t));
}

Test(files, built_in_machines_are_nominal_and_have_no_tables)
{
    const char *names[] = {"ideal", "ethernet", "infiniband"};
    for (size_t index = 0; index < RS_COUNT(names); index++) {
        cr_expect(rig_machine(names[index], (rs_machine_changes){.model = "contention"}, 4)->in_order);
        cr_expect(rig_facts().nominal);
        rs_error error;
        cr_assert(!rig_try(names[index], (rs_machine_changes){.model = "measured"}, 4, &error));
        cr_expect(strstr(error.message, names[index]) && strstr(error.message, "rankscape calibrate"));
    }
}

static void expect_refusal(const char *name, rs_machine_changes changes, const char *words)
{
    rs_error error = {0};
    cr_expect(!rig_try(name, changes, 2, &error) && strstr(error.message, words), "'%s' lacks '%s'", error.message,
              words);
}

Test(files, mistakes_are_named_with_their_line)
{
    static const char *const cases[][2] = {
        {"", "machine.ini: it describes no network"},
        {"version = 2\n[future]\n", ":1: this machine file is of version 2"},
        {"[betwen]\n", ":1: a machine file has no section [betwen]. Did you mean 'between'?"},
        {"[between]\nlatancy = 1 us\n", ":2: [between] has no key 'latancy'. Did you mean 'latency'?"},
        {"[between]\nlatency = 1 us\n", ":1: [between] needs a line `bandwidth"},
        {"[between]\nlatency = 2\nbandwidth = 1 GB/s\n", ":2: '2' has no unit"},
        {"[between]\nlatency = 1,5 us\nbandwidth = 1 GB/s\n", ":2: '1,5 us' has a comma"},
        {"[between]\nlatency = -1 us\nbandwidth = 1 GB/s\n", ":2: a time must be from 0"},
        {"[between]\nlatency = nan us\nbandwidth = 1 GB/s\n", ":2: 'nan us' is no time"},
        {"[between]\nlatency = 1 us 2\nbandwidth = 1 GB/s\n", ":2: '2' follows the time"},
        {"[between]\nlatency = 0\nbandwidth = 1 Gb/s\n", ":3: 'Gb/s' is no unit of bandwidth. Choose from: B/s"},
        {"[between]\nlatency = 0\nbandwidth = 0 GB/s\n", ":3: a bandwidth must be from 1 B/s"},
        {PLAIN "[machine]\n", ":8: [machine] is given already on line 6"},
        {PLAIN "placement = cylic\n", ":8: 'placement' cannot be 'cylic'. Did you mean 'cyclic'?"},
        {PLAIN "model = measured\n", "needs a table [between messages]"},
        {PLAIN "[contention]\nlinks = 0\n", ":9: 'links' takes a whole number from 1 to 64, not '0'. For no limit"},
        {PLAIN "[algorithms]\nbcast = pairwise\n", ":9: bcast has no algorithm 'pairwise'. Choose from: auto"},
        {PLAIN "[between messages]\n", ":8: [between messages] has no rows"},
        {PLAIN "[between messages]\n8 B = 1 us\n", ":9: this row needs four times"},
        {PLAIN "[between bcast]\n8 B = 1 us\n", ":8: [between bcast] needs a line `members"},
        {PLAIN "[between bcast]\nmembers = 2\n1 KiB = 1 us\n1024 B = 1 us\n", ":11: '1024 B' is not above"},
        {PLAIN "[within bcast]\nmembers = 2\n8 B = 1 us\n", ":8: [within bcast] needs a section [within]"},
    };
    for (size_t index = 0; index < RS_COUNT(cases); index++)
        expect_refusal(rig_file(cases[index][0]), AS_IS, cases[index][1]);
    expect_refusal("infinband", AS_IS, "Did you mean 'infiniband'?");
    expect_refusal("ideal", (rs_machine_changes){.model = "fast"}, "simple, contention, measured");
    expect_refusal("ideal", (rs_machine_changes){.placement = "recorded", .ranks_a_node = 2}, "Choose block");
}

static rs_label nodes_of(const char *name, rs_machine_changes changes, uint32_t ranks)
{
    const uint32_t *nodes = rig_machine(name, changes, ranks)->nodes;
    rs_label digits = {""};
    for (uint32_t rank = 0; rank < ranks; rank++)
        digits.text[rank] = (char)('0' + nodes[rank]);
    return digits;
}

Test(placements, follow_the_file_the_recording_and_the_changes)
{
    cr_expect_str_eq(nodes_of("ideal", AS_IS, 7).text, "0001112");
    cr_expect_str_eq(nodes_of("ideal", (rs_machine_changes){.placement = "cyclic"}, 7).text, "0120120");
    cr_expect_str_eq(nodes_of("ideal", (rs_machine_changes){.ranks_a_node = 2}, 7).text, "0011223");
    cr_expect_str_eq(nodes_of("ethernet", AS_IS, 4).text, "0123");
    cr_expect_str_eq(nodes_of("ethernet", (rs_machine_changes){.placement = "recorded"}, 4).text, "0001");
}

Test(placements, random_fills_the_same_nodes_and_follows_its_seed)
{
    rs_machine_changes changes = {.placement = "random", .ranks_a_node = 4};
    rs_label first = nodes_of("ideal", changes, 32);
    cr_expect_str_eq(first.text, nodes_of("ideal", changes, 32).text);
    cr_expect_str_neq(first.text, nodes_of(SAMPLE, changes, 32).text);
    unsigned counts[8] = {0};
    for (const char *digit = first.text; *digit; digit++)
        counts[*digit - '0']++;
    cr_expect_arr_eq(counts, ((unsigned[]){4, 4, 4, 4, 4, 4, 4, 4}), sizeof counts);
}

Test(placements, threads_are_on_their_ranks_node)
{
    rs_error error;
    rs_machine_file *file = rs_machine_file_open("ethernet", &error);
    rs_machine_cast cast = {3, 2, (uint32_t[]){0, 1, 0}, (uint32_t[]){0, 0}};
    rs_machine *machine = rs_machine_create(file, &AS_IS, &cast, &error);
    cr_expect(rs_machine_crosses(machine, 0, 1) && !rs_machine_crosses(machine, 0, 2));
    rs_machine_destroy(&machine);
    rs_machine_file_destroy(&file);
}

static const char *const RESULTS[] = {
    "network between 4 1000\n",
    "row between messages 8 1500 200 1600 500\n",
    "row between messages 1048576 525788 525000 600000 90000\r\n",
    "row between barrier 0 4321\n",
    "end 4\n",
};

Test(calibration, its_file_serves_every_model)
{
    rs_calibration calibration = {0};
    for (size_t index = 0; index < RS_COUNT(RESULTS); index++)
        rs_calibration_take(&calibration, RESULTS[index]);
    cr_assert(rs_calibration_finish(&calibration));
    const char *path = rig_file("");
    FILE *stream = fopen(path, "w");
    rs_calibration_print(&calibration, "Ours", "mpiexec\n[machine]", stream);
    fclose(stream);
    rs_calibration_release(&calibration);

    rs_machine *machine = rig_machine(path, (rs_machine_changes){.model = "contention"}, 4);
    cr_expect(machine->overhead == 200 && machine->eager_bytes[0] == 1000);
    cr_expect(rig_facts().latency == 1100 && rig_facts().bytes_a_second == 2e9 && !rig_facts().nominal);
    machine = rig_machine(path, AS_IS, 4);
    cr_expect_eq(machine->transfer(machine, &(rs_machine_message){0, 3, 8, true}).arrived, 1500);
    cr_expect_eq(machine->collective(machine, &(rs_machine_meeting){RS_COLLECTIVE_BARRIER, NULL, 4}).whole, 4321);
}

Test(calibration, a_line_that_was_cut_is_noticed)
{
    rs_calibration calibration = {0};
    for (size_t index = 0; index < RS_COUNT(RESULTS); index++)
        rs_calibration_take(&calibration, index == 1 ? "row between messages 8 1500 2" : RESULTS[index]);
    cr_expect(!rs_calibration_finish(&calibration));
    rs_calibration_release(&calibration);
}
