#pragma once
#pragma message "Warpglass does not have NPP, and declares only a few of its names"
#include <cuda_runtime_api.h>
#include <library_types.h>
#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned char Npp8u;
typedef unsigned short Npp16u;
typedef int Npp32s;
typedef float Npp32f;
typedef double Npp64f;
typedef enum { NPP_NO_ERROR = 0, NPP_SUCCESS = 0 } NppStatus;

#ifdef __cplusplus
}
#endif
