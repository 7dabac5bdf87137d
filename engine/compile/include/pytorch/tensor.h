#pragma once

/* Operations that give one tensor. Each is a method and a function, and Python checks its arguments. */
#define WARPGLASS_OPERATIONS(X)                                                                                       \
  X(abs) X(add) X(addmm) X(all) X(amax) X(amin) X(any) X(argmax) X(argmin) X(argsort) X(bmm) X(ceil) X(clamp)         \
  X(clamp_max) X(clamp_min) X(clone) X(cos) X(cumsum) X(detach) X(diag) X(div) X(dot) X(eq) X(exp) X(flatten) X(flip) \
  X(floor) X(gather) X(ge) X(gt) X(index_select) X(isfinite) X(isinf) X(isnan) X(le) X(log) X(log_softmax) X(lt)      \
  X(masked_fill) X(masked_select) X(matmul) X(maximum) X(mean) X(minimum) X(mm) X(mul) X(narrow) X(ne) X(neg)         \
  X(nonzero) X(norm) X(permute) X(pow) X(prod) X(reciprocal) X(relu) X(repeat_interleave) X(reshape) X(round)         \
  X(rsqrt) X(select) X(sigmoid) X(sin) X(slice) X(softmax) X(sqrt) X(square) X(squeeze) X(sub) X(sum) X(t) X(tanh)    \
  X(transpose) X(tril) X(triu) X(unsqueeze) X(var)
#define WARPGLASS_METHODS(X)                                                                                         \
  X(contiguous) X(cpu) X(cuda) X(expand) X(expand_as) X(new_empty) X(new_full) X(new_ones) X(new_zeros) X(repeat)     \
  X(reshape_as) X(to) X(type_as) X(view) X(view_as)
#define WARPGLASS_IN_PLACE(X)                                                                                    \
  X(add_) X(clamp_) X(copy_) X(div_) X(fill_) X(masked_fill_) X(mul_) X(normal_) X(resize_) X(squeeze_) X(sub_) \
  X(uniform_) X(unsqueeze_) X(zero_)

namespace at {

class Tensor;
using TensorList = ArrayRef<Tensor>;
using TensorPair = std::tuple<Tensor, Tensor>;

namespace indexing {
constexpr std::nullopt_t None = std::nullopt;
struct Slice {
  Slice(optional<int64_t> start = None, optional<int64_t> stop = None, optional<int64_t> step = None)
      : object(warpglass::ask("as_slice", start, stop, step)) {}
  warpglass::Object object;
};
struct TensorIndex {
  TensorIndex(const Slice& slice) : object(slice.object) {}
  TensorIndex(const char* /*ellipsis*/) : object(warpglass::ask("ellipsis")) {}
  template <class T>
  TensorIndex(const T& index) : object(warpglass::Object::of(index)) {}
  warpglass::Object object;
};
constexpr const char* Ellipsis = "...";
}  // namespace indexing

/* What the old `type()` gives. */
struct DeprecatedTypeProperties : TypeMeta {
  bool on_cuda;
  bool is_cuda() const { return on_cuda; }
  ScalarType scalarType() const { return type; }
};

class Tensor {
 public:
  warpglass::Object object;

  Tensor() = default;
  explicit Tensor(warpglass::Object tensor) : object(tensor) {}

  bool defined() const { return !object.is_none(); }
  IntArrayRef sizes() const { return object.attr("shape").as<IntArrayRef>(); }
  IntArrayRef strides() const { return object.call("stride").as<IntArrayRef>(); }
  int64_t size(int64_t axis) const { return object.call("size", axis).as<int64_t>(); }
  int64_t stride(int64_t axis) const { return object.call("stride", axis).as<int64_t>(); }
  int64_t dim() const { return sizes().size(); }
  int64_t ndimension() const { return dim(); }
  int64_t numel() const { return object.call("numel").as<int64_t>(); }
  int64_t storage_offset() const { return object.call("storage_offset").as<int64_t>(); }
  int64_t element_size() const { return object.call("element_size").as<int64_t>(); }
  size_t itemsize() const { return element_size(); }
  size_t nbytes() const { return numel() * element_size(); }
  bool is_contiguous() const { return object.call("is_contiguous").as<bool>(); }
  bool is_floating_point() const { return isFloatingType(scalar_type()); }
  bool is_same_size(const Tensor& other) const { return sizes() == other.sizes(); }
  bool requires_grad() const { return object.attr("requires_grad").as<bool>(); }

  ScalarType scalar_type() const { return object.attr("dtype").as<ScalarType>(); }
  TypeMeta dtype() const { return {scalar_type()}; }
  DeprecatedTypeProperties type() const { return {dtype(), is_cuda()}; }
  Device device() const { return object.attr("device").as<Device>(); }
  DeviceIndex get_device() const { return device().index(); }
  bool is_cuda() const { return device().is_cuda(); }
  bool is_cpu() const { return device().is_cpu(); }
  Layout layout() const { return kStrided; }
  TensorOptions options() const { return TensorOptions(scalar_type()).device(device()); }

  void* data_ptr() const { return reinterpret_cast<void*>(warpglass::ask("pointer", object).as<uintptr_t>()); }
  void* mutable_data_ptr() const { return data_ptr(); }
  const void* const_data_ptr() const { return data_ptr(); }
  template <class T>
  T* data_ptr() const {
    const ScalarType wanted = CppTypeToScalarType<std::remove_const_t<T>>::value;
    TORCH_CHECK(scalar_type() == wanted, "expected scalar type ", wanted, " but found ", scalar_type());
    return static_cast<T*>(data_ptr());
  }
  template <class T> T* data() const { return data_ptr<T>(); }
  template <class T> T* mutable_data_ptr() const { return data_ptr<T>(); }
  template <class T> const T* const_data_ptr() const { return data_ptr<T>(); }

  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
  GenericPackedTensorAccessor<T, N, Traits, Index> packed_accessor() const {
    TORCH_CHECK(dim() == N, "TensorAccessor expected ", N, " dims but tensor has ", dim());
    GenericPackedTensorAccessor<T, N, Traits, Index> accessor{data_ptr<T>()};
    std::copy_n(sizes().begin(), N, accessor.sizes_);
    std::copy_n(strides().begin(), N, accessor.strides_);
    return accessor;
  }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const { return packed_accessor<T, N, Traits, int32_t>(); }
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const { return packed_accessor<T, N, Traits>(); }
  template <class T, size_t N>
  PackedTensorAccessor64<T, N> accessor() const { return packed_accessor<T, N>(); }

  template <class Result = Tensor, class... A>
  Result method(const char* name, const A&... arguments) const {
    return warpglass::ask("method", name, object, arguments...).template as<Result>();
  }

/* No template can take a list in braces, such as {2, 3}, so that has an overload of its own. */
#define WARPGLASS_METHOD(name)                                                               \
  template <class... A> Tensor name(const A&... rest) const { return method(#name, rest...); } \
  template <class... A>                                                                      \
  Tensor name(std::initializer_list<int64_t> sizes, const A&... rest) const { return name(IntArrayRef(sizes), rest...); }
  WARPGLASS_OPERATIONS(WARPGLASS_METHOD)
  WARPGLASS_METHODS(WARPGLASS_METHOD)
  WARPGLASS_IN_PLACE(WARPGLASS_METHOD)

  Tensor toType(ScalarType type) const { return to(type); }
  Scalar item() const { return method<Scalar>("item"); }
  template <class T> T item() const { return item().to<T>(); }
  bool equal(const Tensor& other) const { return method<bool>("equal", other); }
  Tensor max() const { return method("max"); }
  Tensor min() const { return method("min"); }
  TensorPair max(int64_t axis, bool keep = false) const;
  TensorPair min(int64_t axis, bool keep = false) const;
  template <class... A> auto sort(const A&... rest) const { return method<TensorPair>("sort", rest...); }
  template <class... A> auto topk(const A&... rest) const { return method<TensorPair>("topk", rest...); }
  template <class... A> auto chunk(const A&... rest) const { return method<std::vector<Tensor>>("chunk", rest...); }
  template <class... A> auto split(const A&... rest) const { return method<std::vector<Tensor>>("split", rest...); }

  Tensor operator[](int64_t index) const { return select(0, index); }
  Tensor index(std::initializer_list<indexing::TensorIndex> indices) const { return method("__getitem__", key(indices)); }
  template <class T>
  Tensor index_put_(std::initializer_list<indexing::TensorIndex> indices, const T& value) const {
    return method<warpglass::Object>("__setitem__", key(indices), value), *this;
  }
  /* `a[0] = 1` changes the elements, and `a = b` only the variable. */
  Tensor(const Tensor&) = default;
  Tensor& operator=(const Tensor&) & = default;
  Tensor operator=(const Tensor& other) && { return copy_(other); }
  Tensor operator=(const Scalar& value) && { return fill_(value); }

 private:
  static warpglass::Object key(std::initializer_list<indexing::TensorIndex> indices) {
    std::vector<warpglass::Object> parts;
    for (const indexing::TensorIndex& each : indices) parts.push_back(each.object);
    return warpglass::ask("as_key", parts);
  }
};

}  // namespace at

template <>
struct warpglass::Convert<at::Tensor> {
  static Object to(const at::Tensor& tensor) { return tensor.object; }
  static at::Tensor from(const Object& tensor) { return at::Tensor(ask("as_tensor", tensor)); }
};

inline at::TensorPair at::Tensor::max(int64_t axis, bool keep) const { return method<TensorPair>("max", axis, keep); }
inline at::TensorPair at::Tensor::min(int64_t axis, bool keep) const { return method<TensorPair>("min", axis, keep); }
