/* Warpglass has no cuSOLVER. Where the toolkit lacks it too, this declares what programs use to start and to check it. */
#pragma GCC system_header
#if __has_include_next(<cusolverDn.h>)
#include_next <cusolverDn.h>
#else
#include "warpglass_lacking/cusolver.h"
#endif
