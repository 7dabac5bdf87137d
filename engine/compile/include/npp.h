/* Warpglass has no NPP. Where the toolkit lacks it too, this declares what programs use to start and to check it. */
#pragma GCC system_header
#if __has_include_next(<npp.h>)
#include_next <npp.h>
#else
#include "warpglass_lacking/npp.h"
#endif
