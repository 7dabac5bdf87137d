/* What describes a tensor: its sizes, its device and its type. */
#pragma once

namespace c10 {

using std::nullopt;
using std::optional;

/* PyTorch's is a view. This one owns its items, since Python has no place that it could point to. */
template <class T>
struct ArrayRef : std::vector<T> {
  ArrayRef() = default;
  ArrayRef(std::initializer_list<T> items) : std::vector<T>(items) {}
  ArrayRef(std::vector<T> items) : std::vector<T>(std::move(items)) {}
  ArrayRef(const T& item) : std::vector<T>{item} {}
  ArrayRef(const T* items, size_t count) : std::vector<T>(items, items + count) {}
  template <size_t count>
  ArrayRef(const std::array<T, count>& items) : ArrayRef(items.data(), count) {}

  std::vector<T> vec() const { return *this; }
  bool equals(const ArrayRef& other) const { return *this == other; }
  ArrayRef slice(size_t first) const { return slice(first, this->size() - first); }
  ArrayRef slice(size_t first, size_t count) const { return ArrayRef(this->data() + first, count); }
};
using IntArrayRef = ArrayRef<int64_t>;

template <class T>
std::ostream& operator<<(std::ostream& out, const ArrayRef<T>& items) {
  out << '[';
  for (size_t i = 0; i < items.size(); ++i) out << (i == 0 ? "" : ", ") << items[i];
  return out << ']';
}

template <class T>
std::vector<T> irange(T first, T end) {
  std::vector<T> numbers(std::max(first, end) - first);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}
template <class T>
std::vector<T> irange(T end) { return irange(T(0), end); }

struct Scalar {
  warpglass::Object object;

  template <class T, std::enable_if_t<std::is_convertible_v<T, float>, int> = 0>
  Scalar(T value) : object(warpglass::Object::of(value)) {}
  explicit Scalar(warpglass::Object number) : object(number) {}

  template <class T>
  T to() const { return object.call(std::is_integral_v<T> ? "__int__" : "__float__").template as<T>(); }
  float toFloat() const { return to<float>(); }
  double toDouble() const { return to<double>(); }
  int toInt() const { return to<int>(); }
  int64_t toLong() const { return to<int64_t>(); }
  bool toBool() const { return object.as<bool>(); }
};

enum class DeviceType : int8_t { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
using DeviceIndex = int8_t;

class Device {
 public:
  Device(DeviceType type, DeviceIndex index = -1) : type_(type), index_(index) {}
  Device(const std::string& name) : Device(name.rfind("cuda", 0) == 0 ? kCUDA : kCPU) {
    if (const size_t colon = name.find(':'); colon != name.npos) index_ = std::stoi(name.substr(colon + 1));
  }
  Device(const char* name) : Device(std::string(name)) {}

  DeviceType type() const { return type_; }
  DeviceIndex index() const { return index_; }
  bool has_index() const { return index_ >= 0; }
  bool is_cuda() const { return type_ == kCUDA; }
  bool is_cpu() const { return type_ == kCPU; }
  std::string str() const { return (is_cuda() ? "cuda" : "cpu") + (has_index() ? ":" + std::to_string(index_) : ""); }
  friend bool operator==(Device a, Device b) { return a.type_ == b.type_ && a.index_ == b.index_; }
  friend bool operator!=(Device a, Device b) { return !(a == b); }
  friend std::ostream& operator<<(std::ostream& out, Device device) { return out << device.str(); }

 private:
  DeviceType type_;
  DeviceIndex index_;
};

/* What `dtype()` gives. */
struct TypeMeta {
  ScalarType type;

  operator ScalarType() const { return type; }
  ScalarType toScalarType() const { return type; }
  size_t itemsize() const { return elementSize(type); }
  std::string name() const { return toString(type); }
};

enum class Layout : int8_t { Strided };
constexpr Layout kStrided = Layout::Strided;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast };

struct TensorOptions {
  optional<ScalarType> type;
  optional<Device> place;
  bool wants_gradient = false;

  TensorOptions() = default;
  TensorOptions(ScalarType given) : type(given) {}
  TensorOptions(TypeMeta given) : type(given.type) {}
  TensorOptions(Device given) : place(given) {}
  TensorOptions(DeviceType given) : place(given) {}

  TypeMeta dtype() const { return {type.value_or(kFloat)}; }
  Device device() const { return place.value_or(kCPU); }
  TensorOptions dtype(ScalarType given) const { return with(&TensorOptions::type, given); }
  TensorOptions device(Device given) const { return with(&TensorOptions::place, given); }
  TensorOptions device(DeviceType given, DeviceIndex index) const { return device(Device(given, index)); }
  TensorOptions requires_grad(bool given) const { return with(&TensorOptions::wants_gradient, given); }
  TensorOptions layout(Layout) const { return *this; }
  TensorOptions pinned_memory(bool) const { return *this; }
  friend std::ostream& operator<<(std::ostream& out, const TensorOptions& options) {
    return out << "TensorOptions(dtype=" << options.dtype() << ", device=" << options.device() << ')';
  }

 private:
  template <class Member, class T>
  TensorOptions with(Member member, T value) const {
    TensorOptions changed = *this;
    changed.*member = value;
    return changed;
  }
};

inline TensorOptions dtype(ScalarType type) { return type; }
inline TensorOptions device(Device place) { return place; }
inline TensorOptions requires_grad(bool wanted = true) { return TensorOptions().requires_grad(wanted); }

}  // namespace c10

namespace caffe2 {
using c10::TypeMeta;
}

namespace warpglass {
template <class T>
struct Convert<c10::ArrayRef<T>> : Convert<std::vector<T>> {};
template <>
struct Convert<c10::TypeMeta> : Convert<c10::ScalarType> {};
template <>
struct Convert<c10::Scalar> {
  static Object to(const c10::Scalar& number) { return number.object; }
  static c10::Scalar from(const Object& number) { return c10::Scalar(number); }
};
template <>
struct Convert<c10::Device> {
  static Object to(c10::Device device) { return ask("device", device.str()); }
  static c10::Device from(const Object& device) { return device.call("__str__").as<std::string>(); }
};
template <>
struct Convert<c10::DeviceType> : Convert<c10::Device> {};
template <>
struct Convert<c10::MemoryFormat> {
  static Object to(c10::MemoryFormat format) { return ask("memory_format", int(format)); }
};
template <>
struct Convert<c10::TensorOptions> {
  static Object to(const c10::TensorOptions& given) {
    return ask("options", given.type, given.place, given.wants_gradient);
  }
};
}  // namespace warpglass
