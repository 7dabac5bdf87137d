/* Warpglass has no NVML. Where the toolkit lacks it too, this declares what programs use to start and to check it. */
#pragma GCC system_header
#if __has_include_next(<nvml.h>)
#include_next <nvml.h>
#else
#include "warpglass_lacking/nvml.h"
#endif
