/* Warpglass has no cuSPARSE. Where the toolkit lacks it too, this declares what programs use to start and to check it. */
#pragma GCC system_header
#if __has_include_next(<cusparse_v2.h>)
#include_next <cusparse_v2.h>
#else
#include "warpglass_lacking/cusparse.h"
#endif
