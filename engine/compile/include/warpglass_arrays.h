/* A pointer doesn't tell the size of a host array on the stack or at file scope, but the array's type does. These
   overloads pass it on when a copy is larger. */
#pragma once
#ifdef __cplusplus
extern "C" void __warpglassNoteArray(const void* array, size_t size);

extern "C++" {
#define WARPGLASS_COPY(name, parameters, arguments)                                          \
  template <class T, size_t N>                                                               \
  inline cudaError_t name(T (&to)[N], const void* from, parameters) {                        \
    if (size > sizeof to) __warpglassNoteArray(to, sizeof to);                               \
    return name(static_cast<void*>(to), from, arguments);                                    \
  }                                                                                          \
  template <class T, size_t N>                                                               \
  inline cudaError_t name(void* to, T (&from)[N], parameters) {                              \
    if (size > sizeof from) __warpglassNoteArray(from, sizeof from);                         \
    return name(to, static_cast<const void*>(from), arguments);                              \
  }                                                                                          \
  template <class T, size_t N, class U, size_t M>                                            \
  inline cudaError_t name(T (&to)[N], U (&from)[M], parameters) {                            \
    return name(to, static_cast<const void*>(from), arguments);                              \
  }
#define WARPGLASS_LIST(...) __VA_ARGS__
WARPGLASS_COPY(cudaMemcpy, WARPGLASS_LIST(size_t size, cudaMemcpyKind kind), WARPGLASS_LIST(size, kind))
WARPGLASS_COPY(cudaMemcpyAsync, WARPGLASS_LIST(size_t size, cudaMemcpyKind kind, cudaStream_t stream = 0),
               WARPGLASS_LIST(size, kind, stream))
#undef WARPGLASS_LIST
#undef WARPGLASS_COPY
}
#endif
