/* Warpglass has no NCCL. Where the toolkit lacks it too, this declares what programs use to start and to check it. */
#pragma GCC system_header
#if __has_include_next(<nccl.h>)
#include_next <nccl.h>
#else
#include "warpglass_lacking/nccl.h"
#endif
