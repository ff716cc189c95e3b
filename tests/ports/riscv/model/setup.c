/* SPDX-License-Identifier: Apache-2.0 */
/* Init and deinit in M-mode, on harts that lack things. */
#include <stdlib.h>

#include "fixture.h"

#define ALL_FEATURES \
    (FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_OVERFLOW | FWPERF_PMU_HAS_FILTER | FWPERF_PMU_HAS_GRANT)

static void start_leaving_the_trap_state(const fwperf_pmu_config_t *config)
{
    const model_trap_state_t before = model_hart()->trap;

    start(config);
    assert_memory_equal(&model_hart()->trap, &before, sizeof before);
    assert_false(model_core()->masked);
    SAME(model_hart()->mie, 0);
}

TEST(init_describes_the_hart)
{
    model_hart()->mvendorid = 0x489;
    model_hart()->marchid = 1;
    start(NULL);
    assert_string_equal(info_now().cpu->name, RV32 ? "sifive-e3" : "sifive-u5");
    SAME(info_now().id, 0x489);
    SAME(info_now().pmu_id, 1);
    SAME(info_now().kind, FWPERF_PMU_RISCV);
    SAME(info_now().counters, FIXED | EVENTS);
    SAME(info_now().event_counters, EVENTS);
    SAME(info_now().features, ALL_FEATURES);
    SAME(info_now().cycle_width, 64);
    SAME(info_now().cycle_reason | info_now().event_reason, FWPERF_REASON_NONE);
}

TEST(any_mixture_of_absent_csrs_is_survived_and_the_trap_state_is_kept)
{
    for (unsigned absent = 0; absent <= MODEL_EVERYTHING; absent++) {
        const bool sscofpmf = !(absent & (MODEL_SSCOFPMF | MODEL_MIP));
        const bool halved = RV32 && (absent & MODEL_HIGH_HALVES);

        fresh(NULL);
        lacking(absent | (sscofpmf ? 0 : MODEL_SSCOFPMF));
        start_leaving_the_trap_state(NULL);
        assert_true(model_hart()->traps > 0);
        SAME(info_now().features,
             (absent & MODEL_MCOUNTINHIBIT ? 0 : FWPERF_PMU_HAS_ENABLE) |
                 (absent & MODEL_MCOUNTEREN ? 0 : FWPERF_PMU_HAS_GRANT) |
                 (sscofpmf ? FWPERF_PMU_HAS_OVERFLOW | FWPERF_PMU_HAS_FILTER : 0));
        SAME(info_now().cycle_width, halved ? 32 : 64);
        SAME(info_now().event_width, halved ? 32 : 40);
        OK(fwperf_select("cycles,r4"));
        expect_exact(measure(1000, 1), 500);
        fwperf_on_overflow(NULL);
    }
}

TEST(widths_are_found_whatever_stands_above_them)
{
    for (unsigned width = 8; width <= 64; width++) {
        for (model_junk_t junk = MODEL_JUNK_NONE; junk <= MODEL_JUNK_SIGN; junk++) {
            fresh(NULL);
            model_boot(29, width);
            model_hart()->junk = junk;
            VALUE(31) = POWER(width - 1) + 5;
            start(NULL);
            SAME(info_now().event_counters, 0xFFFFFFF8);
            SAME(info_now().event_width, width);
            SAME(value_of(31), POWER(width - 1) + 5);
        }
    }
}

TEST(counters_that_are_hardwired_to_zero_are_absent)
{
    model_hart()->absent_counters_trap = false;
    model_core()->counter[4].width = 0;
    start(NULL);
    SAME(info_now().event_counters, EVENTS & ~BIT(4));
    SAME(fwperf_pmu_enable(BIT(4)), FWPERF_ERR_NO_COUNTER);
}

TEST(counters_of_different_widths_are_used_at_the_narrowest_and_without_flags)
{
    model_core()->counter[3].width = 48;
    VALUE(3) = POWER(47) + 9;
    start(NULL);
    SAME(info_now().event_width, 40);
    SAME(info_now().features & FWPERF_PMU_HAS_OVERFLOW, 0);
    SAME(value_of(3), 9);
}

TEST(the_fixed_counters_are_never_written_or_stopped)
{
    model_core()->enabled |= FIXED;
    start(NULL);
    OK(fwperf_select("cycles,instructions,r1"));
    OK(fwperf_select("r2"));
    OK(fwperf_deinit());
    SAME((model_hart()->written | model_hart()->stopped) & FIXED, 0);
    SAME(VALUE(0), model_core()->time);
}

TEST(reserved_counters_are_never_touched)
{
    const uint32_t reserved = FIXED | BIT(3) | BIT(5);

    start(&(fwperf_pmu_config_t){.reserved = reserved});
    SAME(info_now().cycle_reason, FWPERF_REASON_RESERVED);
    SAME(fwperf_pmu_write(5, 0), FWPERF_ERR_RESERVED);
    OK(fwperf_select("cycles,r4,r2"));
    SAME(measure(80, 0).reason, FWPERF_REASON_RESERVED);
    expect_exact(measure(80, 2), 20);
    OK(fwperf_pmu_overflows(&(uint32_t){0}));
    fwperf_on_overflow(NULL);
    OK(fwperf_suspend());
    OK(fwperf_resume());
    OK(fwperf_deinit());
    SAME(model_core()->touched & reserved, 0);
}

TEST(an_mtvec_that_is_vectored_only_and_aligned_to_256_bytes_is_used)
{
    model_hart()->tvec_bits = ~(fwperf_word_t)0xFF;
    model_hart()->trap.tvec |= 1;
    start_leaving_the_trap_state(NULL);
    SAME(info_now().event_counters, EVENTS);
}

TEST(where_traps_cannot_be_redirected_only_the_fixed_counters_are_offered)
{
    const fwperf_word_t writable[][2] = {{0, ~1U}, {~0xFFFU, ~1U}, {~0U, 0}, {~0U, 0xFFFE}};

    for (size_t i = 0; i < sizeof writable / sizeof *writable; i++) {
        fresh(NULL);
        lacking(MODEL_MCOUNTINHIBIT | MODEL_MCOUNTEREN | MODEL_SSCOFPMF | MODEL_MIP | MODEL_TVAL);
        model_hart()->tvec_bits = writable[i][0];
        model_hart()->epc_bits = writable[i][1];
        start_leaving_the_trap_state(NULL);
        SAME(info_now().counters, FIXED);
        SAME(info_now().features, 0);
        select_with_time_passing("instructions,r1");
        expect_exact(measure(77, 0), 77);
        SAME(measure(77, 1).reason, FWPERF_REASON_NO_COUNTER);
    }
}

TEST(the_double_trap_bit_is_lifted_while_probing)
{
    model_hart()->trap.status |= (fwperf_word_t)POWER(42);
    start_leaving_the_trap_state(NULL);
}

TEST(declared_counters_are_not_probed)
{
    lacking(MODEL_IDS | MODEL_HIGH_HALVES | MODEL_SSCOFPMF);
    model_core()->counter[3].width = 32;
    start(&(fwperf_pmu_config_t){.counters = FIXED | BIT(3),
                                 .features = FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_GRANT |
                                             FWPERF_PMU_HAS_CHAIN,
                                 .cycle_width = 32,
                                 .event_width = 32,
                                 .cpu = &fwperf_cpu_cva6});
    SAME(info_now().counters, FIXED | BIT(3));
    SAME(info_now().features, FWPERF_PMU_HAS_ENABLE | FWPERF_PMU_HAS_GRANT);
    assert_ptr_equal(info_now().cpu, &fwperf_cpu_cva6);
    OK(fwperf_pmu_grant(BIT(3)));
    SAME(model_hart()->scounteren, BIT(3));
    OK(fwperf_select("r4"));
    expect_exact(measure(1000, 0), 500);
    SAME(model_hart()->tvec_accesses + model_hart()->written, 0);
}

TEST(fixed_counters_that_are_dead_or_absent_say_so)
{
    model_core()->blocked = FIXED;
    start(NULL);
    OK(fwperf_select("cycles,instructions,r4"));
    SAME(measure(100, 0).reason, FWPERF_REASON_DEAD);
    SAME(measure(100, 1).status, FWPERF_UNSUPPORTED);
    expect_exact(measure(100, 2), 50);

    fresh(NULL);
    model_boot(0, 0);
    model_core()->counter[0].width = model_core()->counter[2].width = 0;
    start(NULL);
    SAME(info_now().counters | info_now().cycle_width | info_now().event_width, 0);
    OK(fwperf_select("cycles"));
    SAME(measure(100, 0).reason, FWPERF_REASON_NO_COUNTER);
}

static uint64_t junk(void)
{
    return (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
}

TEST(init_copes_with_any_state_and_deinit_puts_it_back)
{
    srand48(1);
    for (unsigned round = 0; round < 200; round++) {
        uint64_t selector[7];

        fresh(NULL);
        for (unsigned counter = 3; counter < 7; counter++) {
            selector[counter] = junk() & ~(POWER(56) | POWER(57));
            model_riscv_select(counter, selector[counter]);
            VALUE(counter) = junk() % POWER(39);
        }
        const uint32_t enabled = model_core()->enabled = (uint32_t)junk() | BIT(1);
        const uint32_t machine = model_hart()->mcounteren = (uint32_t)junk();
        const uint32_t supervisor = model_hart()->scounteren = (uint32_t)junk();
        model_core()->latched = round % 2;

        start(NULL);
        uint32_t flags = 1;
        OK(fwperf_pmu_overflows(&flags));
        assert_false(flags || model_interrupt_pending());
        OK(fwperf_select("cycles,r1,r2,r4"));
        expect_exact(measure(800, 0), 800);
        expect_exact(measure(800, 3), 400);
        OK(fwperf_pmu_grant(FIXED | BIT(3)));
        OK(fwperf_pmu_revoke(BIT(0) | BIT(4)));
        OK(fwperf_deinit());

        for (unsigned counter = 3; counter < 7; counter++) {
            SAME(model_riscv_selector(counter), selector[counter]);
        }
        SAME(model_core()->enabled, enabled);
        SAME(model_hart()->mcounteren, machine);
        SAME(model_hart()->scounteren, supervisor);
    }
}

TEST(deinit_has_room_for_eight_selector_csrs_on_rv32_and_all_on_rv64)
{
    model_boot(29, 64);
    model_riscv_select(3, MINH);
    model_riscv_select(5, UINH | 5);
    for (unsigned counter = 26; counter < 32; counter++) {
        model_riscv_select(counter, counter);
    }
    start(NULL);
    OK(fwperf_select("r1,r2,r3"));
    OK(fwperf_deinit());
    SAME(model_riscv_selector(3), MINH);
    SAME(model_riscv_selector(4), 0);
    SAME(model_riscv_selector(5), UINH | 5);
    for (unsigned counter = 26; counter < 32; counter++) {
        SAME(model_riscv_selector(counter), RV32 && counter == 31 ? 0 : counter);
    }
}

int setup_tests(void)
{
    const struct CMUnitTest tests[] = {
        CASE(init_describes_the_hart),
        CASE(any_mixture_of_absent_csrs_is_survived_and_the_trap_state_is_kept),
        CASE(widths_are_found_whatever_stands_above_them),
        CASE(counters_that_are_hardwired_to_zero_are_absent),
        CASE(counters_of_different_widths_are_used_at_the_narrowest_and_without_flags),
        CASE(the_fixed_counters_are_never_written_or_stopped),
        CASE(reserved_counters_are_never_touched),
        CASE(an_mtvec_that_is_vectored_only_and_aligned_to_256_bytes_is_used),
        CASE(where_traps_cannot_be_redirected_only_the_fixed_counters_are_offered),
        CASE(the_double_trap_bit_is_lifted_while_probing),
        CASE(declared_counters_are_not_probed),
        CASE(fixed_counters_that_are_dead_or_absent_say_so),
        CASE(init_copes_with_any_state_and_deinit_puts_it_back),
        CASE(deinit_has_room_for_eight_selector_csrs_on_rv32_and_all_on_rv64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
