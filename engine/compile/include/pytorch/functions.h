/* The functions that make tensors, or compute with them. */
#pragma once

namespace at {

template <class... A>
Tensor function(const char* name, const A&... arguments) {
  return warpglass::ask("function", name, arguments...).template as<Tensor>();
}

/* The first parameter is a Tensor, so that `using namespace at` leaves a kernel's exp(x) alone. */
#define WARPGLASS_FUNCTION(name)                                                                                \
  template <class... A> Tensor name(const Tensor& self, const A&... rest) { return function(#name, self, rest...); } \
  template <class... A>                                                                                         \
  Tensor name(const Tensor& self, std::initializer_list<int64_t> sizes, const A&... rest) {                     \
    return function(#name, self, IntArrayRef(sizes), rest...);                                                  \
  }
WARPGLASS_OPERATIONS(WARPGLASS_FUNCTION)
WARPGLASS_FUNCTION(empty_like) WARPGLASS_FUNCTION(zeros_like) WARPGLASS_FUNCTION(ones_like) WARPGLASS_FUNCTION(full_like)
WARPGLASS_FUNCTION(rand_like) WARPGLASS_FUNCTION(randn_like) WARPGLASS_FUNCTION(where) WARPGLASS_FUNCTION(linear)
WARPGLASS_FUNCTION(gelu) WARPGLASS_FUNCTION(silu) WARPGLASS_FUNCTION(layer_norm) WARPGLASS_FUNCTION(constant_pad_nd)

#define WARPGLASS_OF_SIZES(name) \
  inline Tensor name(IntArrayRef sizes, TensorOptions options = {}) { return function(#name, sizes, options); }
WARPGLASS_OF_SIZES(empty) WARPGLASS_OF_SIZES(zeros) WARPGLASS_OF_SIZES(ones) WARPGLASS_OF_SIZES(rand) WARPGLASS_OF_SIZES(randn)

inline Tensor full(IntArrayRef sizes, Scalar value, TensorOptions options = {}) { return function("full", sizes, value, options); }
template <class... A> Tensor arange(const A&... arguments) { return function("arange", arguments...); }
template <class... A> Tensor linspace(const A&... arguments) { return function("linspace", arguments...); }
template <class... A> Tensor eye(const A&... arguments) { return function("eye", arguments...); }
template <class T> Tensor tensor(const T& values, TensorOptions options = {}) { return function("tensor", values, options); }
template <class T>
Tensor tensor(std::initializer_list<T> values, TensorOptions options = {}) { return tensor(std::vector<T>(values), options); }
inline Tensor cat(TensorList tensors, int64_t axis = 0) { return function("cat", tensors, axis); }
inline Tensor stack(TensorList tensors, int64_t axis = 0) { return function("stack", tensors, axis); }

inline Tensor max(const Tensor& a, const Tensor& b) { return maximum(a, b); }
inline Tensor min(const Tensor& a, const Tensor& b) { return minimum(a, b); }
inline Tensor max(const Tensor& self) { return self.max(); }
inline Tensor min(const Tensor& self) { return self.min(); }
inline TensorPair max(const Tensor& self, int64_t axis, bool keep = false) { return self.max(axis, keep); }
inline TensorPair min(const Tensor& self, int64_t axis, bool keep = false) { return self.min(axis, keep); }
template <class... A> TensorPair sort(const Tensor& self, const A&... rest) { return self.sort(rest...); }
template <class... A> TensorPair topk(const Tensor& self, const A&... rest) { return self.topk(rest...); }
template <class... A> bool allclose(const Tensor& self, const A&... rest) { return self.method<bool>("allclose", rest...); }
inline bool equal(const Tensor& a, const Tensor& b) { return a.equal(b); }
inline optional<Device> device_of(const Tensor& tensor) { return tensor.device(); }

#define WARPGLASS_OPERATOR(op, name, reflected)                                                        \
  inline Tensor operator op(const Tensor& a, const Tensor& b) { return a.method(name, b); }            \
  inline Tensor operator op(const Tensor& a, const Scalar& b) { return a.method(name, b); }            \
  inline Tensor operator op(const Scalar& a, const Tensor& b) { return b.method(reflected, a); }
WARPGLASS_OPERATOR(+, "add", "add") WARPGLASS_OPERATOR(-, "sub", "__rsub__") WARPGLASS_OPERATOR(*, "mul", "mul")
WARPGLASS_OPERATOR(/, "div", "__rtruediv__") WARPGLASS_OPERATOR(<, "lt", "gt") WARPGLASS_OPERATOR(<=, "le", "ge")
WARPGLASS_OPERATOR(>, "gt", "lt") WARPGLASS_OPERATOR(>=, "ge", "le") WARPGLASS_OPERATOR(==, "eq", "eq")
WARPGLASS_OPERATOR(!=, "ne", "ne")
inline Tensor operator-(const Tensor& self) { return self.neg(); }
template <class T> Tensor operator+=(const Tensor& a, const T& b) { return a.add_(b); }
template <class T> Tensor operator-=(const Tensor& a, const T& b) { return a.sub_(b); }
template <class T> Tensor operator*=(const Tensor& a, const T& b) { return a.mul_(b); }
template <class T> Tensor operator/=(const Tensor& a, const T& b) { return a.div_(b); }
inline std::ostream& operator<<(std::ostream& out, const Tensor& self) { return out << self.method<std::string>("__str__"); }

struct NoGradGuard {
  NoGradGuard() : was_on_(warpglass::ask("set_grad", false).as<bool>()) {}
  ~NoGradGuard() { if (!PyErr_Occurred()) warpglass::ask("set_grad", was_on_); }

 private:
  bool was_on_;
};

}  // namespace at
