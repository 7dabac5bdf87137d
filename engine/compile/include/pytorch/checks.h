/* The macros that check a condition, and those that choose code by a tensor's type. */
#pragma once

namespace c10 {

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... A>
std::string str(const A&... parts) {
  std::ostringstream text;
  ((text << parts), ...);
  return text.str();
}

[[noreturn]] inline void fail_check(const char* condition, const std::string& message) {
  throw Error(message.empty() ? str("Expected ", condition, " to be true, but got false.") : message);
}

}  // namespace c10

#define TORCH_CHECK(condition, ...) \
  if (!(condition)) { c10::fail_check(#condition, c10::str(__VA_ARGS__)); }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) throw c10::Error(c10::str(__VA_ARGS__))
#define TORCH_WARN(...) (std::cerr << "Warning: " << c10::str(__VA_ARGS__) << '\n')
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))

#define AT_DISPATCH_SWITCH(type, name, ...)                                                    \
  [&] {                                                                                        \
    const c10::ScalarType warpglass_type = type;                                               \
    switch (warpglass_type) {                                                                  \
      __VA_ARGS__                                                                              \
      default: AT_ERROR('"', name, "\" not implemented for '", warpglass_type, "'");           \
    }                                                                                          \
  }()
#define WARPGLASS_CASE(alias, kind, ...)                                  \
  case kind: {                                                            \
    using alias [[maybe_unused]] = c10::impl::ScalarTypeToCPPTypeT<kind>; \
    return __VA_ARGS__();                                                 \
  }
#define AT_DISPATCH_CASE(kind, ...) WARPGLASS_CASE(scalar_t, kind, __VA_ARGS__)

#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                                  \
  AT_DISPATCH_CASE(c10::kByte, __VA_ARGS__) AT_DISPATCH_CASE(c10::kChar, __VA_ARGS__)         \
  AT_DISPATCH_CASE(c10::kInt, __VA_ARGS__) AT_DISPATCH_CASE(c10::kLong, __VA_ARGS__)          \
  AT_DISPATCH_CASE(c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)

/* A family of types, and then one, two or three more. */
#define WARPGLASS_DISPATCH(family, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__))
#define WARPGLASS_DISPATCH1(family, a, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define WARPGLASS_DISPATCH2(family, a, b, type, name, ...)                                              \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) \
                     AT_DISPATCH_CASE(b, __VA_ARGS__))
#define WARPGLASS_DISPATCH3(family, a, b, c, type, name, ...)                                           \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) \
                     AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) WARPGLASS_DISPATCH(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) WARPGLASS_DISPATCH1(FLOATING_TYPES, c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) WARPGLASS_DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) WARPGLASS_DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) WARPGLASS_DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) WARPGLASS_DISPATCH(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) WARPGLASS_DISPATCH(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) WARPGLASS_DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) WARPGLASS_DISPATCH(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) WARPGLASS_DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) WARPGLASS_DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) WARPGLASS_DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                             \
  AT_DISPATCH_SWITCH(type, name, WARPGLASS_CASE(index_t, c10::kInt, __VA_ARGS__) \
                     WARPGLASS_CASE(index_t, c10::kLong, __VA_ARGS__))
