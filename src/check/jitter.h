/* SPDX-License-Identifier: Apache-2.0 */
/*
 * What the recording of a watched region shares with its readers.
 *
 * A probe has no time to clear a whole histogram. So bucket n is in group n % 32, a new series only
 * marks every group stale, and a group is cleared before it counts a call. Readers take a stale
 * group's buckets as 0.
 */
#ifndef FWPERF_SRC_JITTER_H
#define FWPERF_SRC_JITTER_H

#include "../count/region.h"

#include "../../include/fwperf/jitter.h"

#define FWPERF_BUCKET_GROUPS 32U

FWPERF_INLINE uint32_t fwperf_bucket_bit(size_t bucket)
{
    return UINT32_C(1) << bucket % FWPERF_BUCKET_GROUPS;
}

/* Readers do not mask interrupts, and may be on another core. */
FWPERF_INLINE void fwperf_jitter_fence(void)
{
    if (FWPERF_SMP) {
        fwperf_port_fence();
    }
    __asm__ volatile("" ::: "memory");
}

/* The bucket for a count. */
size_t fwperf_bucket_of(const fwperf_jitter_config_t *config, uint64_t count);

#endif
