/* A tensor's memory with its sizes and strides, to be indexed as a[i][j]. */
#pragma once

namespace at {

template <class T>
struct DefaultPtrTraits { using PtrType = T*; };
template <class T>
struct RestrictPtrTraits { using PtrType = T* __restrict__; };

/* Part of a packed accessor, into which it points. */
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct TensorAccessor {
  T* data_;
  const Index* sizes_;
  const Index* strides_;

  C10_HOST_DEVICE T* data() const { return data_; }
  C10_HOST_DEVICE Index size(Index axis) const { return sizes_[axis]; }
  C10_HOST_DEVICE Index stride(Index axis) const { return strides_[axis]; }
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {
    if constexpr (N == 1) {
      return data_[i * strides_[0]];
    } else {
      return TensorAccessor<T, N - 1, Traits, Index>{data_ + i * strides_[0], sizes_ + 1, strides_ + 1};
    }
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct GenericPackedTensorAccessor {
  T* data_;
  Index sizes_[N];
  Index strides_[N];

  C10_HOST_DEVICE T* data() const { return data_; }
  C10_HOST_DEVICE Index size(Index axis) const { return sizes_[axis]; }
  C10_HOST_DEVICE Index stride(Index axis) const { return strides_[axis]; }
  C10_HOST_DEVICE operator TensorAccessor<T, N, Traits, Index>() const { return {data_, sizes_, strides_}; }
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {
    return TensorAccessor<T, N, Traits, Index>{data_, sizes_, strides_}[i];
  }
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;

}  // namespace at
