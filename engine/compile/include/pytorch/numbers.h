/* The types of a tensor's elements. */
#pragma once

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_HOST __host__

namespace c10 {

/* It computes as a float does. */
template <class Bits>
struct SmallFloat {
  Bits bits;

  SmallFloat() = default;
  C10_HOST_DEVICE SmallFloat(float value) : bits(value) {}
  template <class T, std::enable_if_t<std::is_same_v<T, Bits>, int> = 0>
  C10_HOST_DEVICE SmallFloat(T value) : bits(value) {}
  C10_HOST_DEVICE operator float() const { return float(bits); }
  template <class T, std::enable_if_t<std::is_same_v<T, Bits>, int> = 0>
  C10_HOST_DEVICE operator T() const { return bits; }
};
struct Half : SmallFloat<__half> { using SmallFloat::SmallFloat; };
struct BFloat16 : SmallFloat<__nv_bfloat16> { using SmallFloat::SmallFloat; };

template <class T>
constexpr bool kIsSmallFloat = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;
template <class T>
using IfSmallFloat = std::enable_if_t<kIsSmallFloat<T>, T>;

/* What arithmetic on an A and a B gives, where one is a small float and the other is the same or a plain number. */
template <class A, class B, class = void>
struct Mixed {};
template <class A, class B>
struct Mixed<A, B, std::enable_if_t<kIsSmallFloat<A> && (std::is_arithmetic_v<B> || std::is_same_v<A, B>)>> {
  using type = std::conditional_t<std::is_floating_point_v<B>, B, A>;
};
template <class A, class B>
struct Mixed<A, B, std::enable_if_t<std::is_arithmetic_v<A> && kIsSmallFloat<B>>> : Mixed<B, A> {};
template <class T>
using Working = std::conditional_t<std::is_same_v<T, double>, double, float>;

#define WARPGLASS_ARITHMETIC(op)                                                                     \
  template <class A, class B, class R = typename Mixed<A, B>::type>                                  \
  C10_HOST_DEVICE R operator op(A a, B b) { return Working<R>(a) op Working<R>(b); }                 \
  template <class A, class B, class = typename Mixed<A, B>::type>                                    \
  C10_HOST_DEVICE A& operator op##=(A& a, B b) { return a = a op b; }
#define WARPGLASS_COMPARISON(op)                                    \
  template <class A, class B, class R = typename Mixed<A, B>::type> \
  C10_HOST_DEVICE bool operator op(A a, B b) { return Working<R>(a) op Working<R>(b); }
WARPGLASS_ARITHMETIC(+) WARPGLASS_ARITHMETIC(-) WARPGLASS_ARITHMETIC(*) WARPGLASS_ARITHMETIC(/)
WARPGLASS_COMPARISON(<) WARPGLASS_COMPARISON(<=) WARPGLASS_COMPARISON(>) WARPGLASS_COMPARISON(>=)
WARPGLASS_COMPARISON(==) WARPGLASS_COMPARISON(!=)
template <class T>
C10_HOST_DEVICE IfSmallFloat<T> operator-(T value) { return -float(value); }

template <class Number, int bits>
struct SmallLimits {
  static constexpr bool is_specialized = true, is_signed = true, is_integer = false, has_infinity = true;
  static constexpr int digits = bits;
  C10_HOST_DEVICE static Number max() { return bits == 11 ? 0x1.FFCp15f : 0x1.FEp127f; }
  C10_HOST_DEVICE static Number min() { return bits == 11 ? 0x1p-14f : 0x1p-126f; }
  C10_HOST_DEVICE static Number lowest() { return -max(); }
  C10_HOST_DEVICE static Number epsilon() { return 2.0f / (1 << bits); }
  C10_HOST_DEVICE static Number infinity() { return INFINITY; }
  C10_HOST_DEVICE static Number quiet_NaN() { return NAN; }
};

struct Float8_e4m3fn { uint8_t x; };
struct Float8_e5m2 { uint8_t x; };

/* For each: its name in C++, its type, and its name in Python. */
#define WARPGLASS_SCALAR_TYPES(X)                                                                                  \
  X(Byte, uint8_t, uint8) X(Char, int8_t, int8) X(Short, int16_t, int16) X(Int, int, int32) X(Long, int64_t, int64) \
  X(Half, c10::Half, float16) X(Float, float, float32) X(Double, double, float64) X(Bool, bool, bool)               \
  X(BFloat16, c10::BFloat16, bfloat16) X(Float8_e5m2, c10::Float8_e5m2, float8_e5m2)                                \
  X(Float8_e4m3fn, c10::Float8_e4m3fn, float8_e4m3fn) X(UInt16, uint16_t, uint16) X(UInt32, uint32_t, uint32)       \
  X(UInt64, uint64_t, uint64)

#define WARPGLASS_ENUMERATOR(name, type, python) name,
enum class ScalarType : int8_t { WARPGLASS_SCALAR_TYPES(WARPGLASS_ENUMERATOR) Undefined };

template <class T>
struct CppTypeToScalarType;
namespace impl {
template <ScalarType>
struct ScalarTypeToCPPType;
template <ScalarType kind>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<kind>::type;
}  // namespace impl

#define WARPGLASS_DESCRIBE(name, cpp, python)                                              \
  constexpr ScalarType k##name = ScalarType::name;                                         \
  template <> struct CppTypeToScalarType<cpp> : std::integral_constant<ScalarType, k##name> {}; \
  template <> struct impl::ScalarTypeToCPPType<k##name> { using type = cpp; };
WARPGLASS_SCALAR_TYPES(WARPGLASS_DESCRIBE)
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
                     kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt,
                     kI64 = kLong, kF16 = kHalf, kF32 = kFloat, kF64 = kDouble;

struct ScalarTypeRow {
  const char* name;
  const char* python_name;
  size_t size;
};
#define WARPGLASS_ROW(name, type, python) {#name, #python, sizeof(type)},
inline constexpr ScalarTypeRow kScalarTypes[]{WARPGLASS_SCALAR_TYPES(WARPGLASS_ROW){"Undefined", "", 0}};

inline const char* toString(ScalarType type) { return kScalarTypes[int(type)].name; }
inline size_t elementSize(ScalarType type) { return kScalarTypes[int(type)].size; }
inline bool isFloatingType(ScalarType type) { return std::strstr(kScalarTypes[int(type)].python_name, "float"); }
inline std::ostream& operator<<(std::ostream& out, ScalarType type) { return out << toString(type); }

}  // namespace c10

namespace at {
template <class T>
using opmath_type = std::conditional_t<std::is_class_v<T>, float, T>;
template <class T, bool is_cuda>
using acc_type = std::conditional_t<std::is_integral_v<T>, int64_t, std::conditional_t<is_cuda, opmath_type<T>, double>>;

template <class T>
C10_HOST_DEVICE constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T>
C10_HOST_DEVICE constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }
}  // namespace at

template <> struct std::numeric_limits<c10::Half> : c10::SmallLimits<c10::Half, 11> {};
template <> struct std::numeric_limits<c10::BFloat16> : c10::SmallLimits<c10::BFloat16, 8> {};
