/* SPDX-License-Identifier: Apache-2.0 */
/* The header looks at the arguments of init and select. They must still do all that functions do.
 */
#include <fwperf/fwperf.h>

struct driver {
    int (*init)(const fwperf_config_t *);
    int (*select)(const char *);
};

inline int in_an_inline_function(void)
{
    return fwperf_init(NULL) || fwperf_select("cycles");
}

static int as_arguments(int (*init)(const fwperf_config_t *), int (*select)(const char *))
{
    return init(NULL) || select("cycles");
}

int start(void)
{
    const struct driver driver = {fwperf_init, fwperf_select};

    return driver.init(NULL) || driver.select("cycles") || (fwperf_init)(NULL) ||
           as_arguments(fwperf_init, fwperf_select) || in_an_inline_function();
}
