/* NVTX's ranges and marks, which the Host view shows. Like NVIDIA's header it needs no library: without our runtime the
   calls do nothing. They return what NVIDIA's do when no profiler is attached. */
#pragma once
#pragma GCC system_header
#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_DECLSPEC static __inline__
#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

enum WarpglassNvtxAction {
  WARPGLASS_NVTX_MARK,
  WARPGLASS_NVTX_START,
  WARPGLASS_NVTX_END,
  WARPGLASS_NVTX_PUSH,
  WARPGLASS_NVTX_POP
};

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak)) uint64_t __warpglassNvtx(int action, const char* domain, const char* text, uint64_t value);
__attribute__((weak)) const char* __warpglassNvtxKeep(const char* text, const wchar_t* wide);
__attribute__((weak)) void __warpglassNvtxNameStream(const void* stream, const char* name);
#ifdef __cplusplus
}
#endif

#ifdef NVTX_DISABLE
#define WARPGLASS_NVTX_HAS(function) 0
#else
#define WARPGLASS_NVTX_HAS(function) (function != 0)
#endif

NVTX_DECLSPEC const char* warpglassNvtxKeep(const char* text, const wchar_t* wide) {
  return WARPGLASS_NVTX_HAS(__warpglassNvtxKeep) ? __warpglassNvtxKeep(text, wide) : "";
}
NVTX_DECLSPEC uint64_t warpglassNvtx(int action, nvtxDomainHandle_t domain, const char* text, uint64_t value) {
  return WARPGLASS_NVTX_HAS(__warpglassNvtx) ? __warpglassNvtx(action, (const char*)domain, text, value) : 0;
}
NVTX_DECLSPEC uint64_t warpglassNvtxEx(int action, nvtxDomainHandle_t domain, const nvtxEventAttributes_t* what) {
  const char* text = 0;
  if (what == 0) return warpglassNvtx(action, domain, text, 0);
  if (what->messageType == NVTX_MESSAGE_TYPE_ASCII) text = what->message.ascii;
  if (what->messageType == NVTX_MESSAGE_TYPE_UNICODE) text = warpglassNvtxKeep(0, what->message.unicode);
  if (what->messageType == NVTX_MESSAGE_TYPE_REGISTERED) text = (const char*)what->message.registered;
  return warpglassNvtx(action, domain, text, what->colorType == NVTX_COLOR_ARGB ? what->color | 0xFF000000u : 0);
}

/* The four ways to describe a mark or a range. `before` and `after` stand around the call. */
#define WARPGLASS_NVTX_CALLS(type, name, action, before, after)                                           \
  NVTX_DECLSPEC type nvtxDomain##name##Ex(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* what) { \
    before warpglassNvtxEx(action, domain, what) after;                                                   \
  }                                                                                                       \
  NVTX_DECLSPEC type nvtx##name##Ex(const nvtxEventAttributes_t* what) {                                  \
    before warpglassNvtxEx(action, 0, what) after;                                                        \
  }                                                                                                       \
  NVTX_DECLSPEC type nvtx##name##A(const char* text) { before warpglassNvtx(action, 0, text, 0) after; }  \
  NVTX_DECLSPEC type nvtx##name##W(const wchar_t* text) {                                                 \
    before warpglassNvtx(action, 0, warpglassNvtxKeep(0, text), 0) after;                                 \
  }
WARPGLASS_NVTX_CALLS(void, Mark, WARPGLASS_NVTX_MARK, , )
WARPGLASS_NVTX_CALLS(nvtxRangeId_t, RangeStart, WARPGLASS_NVTX_START, return, )
WARPGLASS_NVTX_CALLS(int, RangePush, WARPGLASS_NVTX_PUSH, , ; return NVTX_NO_PUSH_POP_TRACKING)
#undef WARPGLASS_NVTX_CALLS

NVTX_DECLSPEC void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t id) {
  warpglassNvtx(WARPGLASS_NVTX_END, domain, 0, id);
}
NVTX_DECLSPEC void nvtxRangeEnd(nvtxRangeId_t id) { nvtxDomainRangeEnd(0, id); }
NVTX_DECLSPEC int nvtxDomainRangePop(nvtxDomainHandle_t domain) {
  warpglassNvtx(WARPGLASS_NVTX_POP, domain, 0, 0);
  return NVTX_NO_PUSH_POP_TRACKING;
}
NVTX_DECLSPEC int nvtxRangePop(void) { return nvtxDomainRangePop(0); }

NVTX_DECLSPEC nvtxDomainHandle_t nvtxDomainCreateA(const char* name) {
  return (nvtxDomainHandle_t)warpglassNvtxKeep(name, 0);
}
NVTX_DECLSPEC nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* name) {
  return (nvtxDomainHandle_t)warpglassNvtxKeep(0, name);
}
NVTX_DECLSPEC nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain, const char* text) {
  return (nvtxStringHandle_t)warpglassNvtxKeep(text, 0);
}
NVTX_DECLSPEC nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain, const wchar_t* text) {
  return (nvtxStringHandle_t)warpglassNvtxKeep(0, text);
}

/* The Host view has no place for these. */
NVTX_DECLSPEC void nvtxInitialize(const void* reserved) {}
NVTX_DECLSPEC void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
NVTX_DECLSPEC void nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category, const char* name) {}
NVTX_DECLSPEC void nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category, const wchar_t* name) {}
NVTX_DECLSPEC void nvtxNameCategoryA(uint32_t category, const char* name) {}
NVTX_DECLSPEC void nvtxNameCategoryW(uint32_t category, const wchar_t* name) {}
NVTX_DECLSPEC void nvtxNameOsThreadA(uint32_t thread, const char* name) {}
NVTX_DECLSPEC void nvtxNameOsThreadW(uint32_t thread, const wchar_t* name) {}

#ifdef UNICODE
#define WARPGLASS_NVTX_TEXT(name) name##W
#else
#define WARPGLASS_NVTX_TEXT(name) name##A
#endif
#define nvtxMark WARPGLASS_NVTX_TEXT(nvtxMark)
#define nvtxRangeStart WARPGLASS_NVTX_TEXT(nvtxRangeStart)
#define nvtxRangePush WARPGLASS_NVTX_TEXT(nvtxRangePush)
#define nvtxNameCategory WARPGLASS_NVTX_TEXT(nvtxNameCategory)
#define nvtxNameOsThread WARPGLASS_NVTX_TEXT(nvtxNameOsThread)
#define nvtxDomainCreate WARPGLASS_NVTX_TEXT(nvtxDomainCreate)
#define nvtxDomainRegisterString WARPGLASS_NVTX_TEXT(nvtxDomainRegisterString)
#define nvtxDomainNameCategory WARPGLASS_NVTX_TEXT(nvtxDomainNameCategory)
