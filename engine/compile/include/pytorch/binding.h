/* PYBIND11_MODULE and TORCH_LIBRARY, for plain functions and lambdas. */
#pragma once

namespace warpglass {

/* What Python calls, with a sequence of arguments. It is never freed. */
struct Function {
  std::function<Object(const Object&)> body;

  static PyObject* call(Function* self, PyObject* arguments) {
    try {
      Py_IncRef(arguments);
      return self->body(Object(arguments)).new_reference();
    } catch (const std::exception& error) {
      PyErr_SetString(PyExc_RuntimeError, error.what());
    } catch (const Raised&) {
    }
    return nullptr;
  }
};

template <class Result, class... A>
Object python_function(std::function<Result(A...)> function) {
  const auto body = [function](const Object& given) {
    auto arguments = given.as<std::tuple<std::decay_t<A>...>>();
    const auto call = [&](std::decay_t<A>&... each) -> Result { return function(static_cast<A&&>(each)...); };
    if constexpr (std::is_void_v<Result>) {
      return std::apply(call, arguments), Object();
    } else {
      return Object::of(std::apply(call, arguments));
    }
  };
  return ask("Function", uintptr_t(&Function::call), uintptr_t(new Function{body}), sizeof...(A));
}

/* The name of a parameter, and perhaps its default. */
struct Parameter {
  const char* name;
  std::vector<Object> fallback;

  explicit Parameter(const char* given) : name(given) {}
  template <class T>
  Parameter& operator=(const T& value) { return fallback = {Object::of(value)}, *this; }
  Parameter& none(bool = true) { return *this; }
  Parameter& noconvert(bool = true) { return *this; }
};
template <>
struct Convert<Parameter> {
  static Object to(const Parameter& parameter) { return ask("as_tuple", parameter.name, parameter.fallback); }
};

/* A word to pybind11 that changes nothing here. */
struct Ignored {
  Ignored() {}
};
template <>
struct Convert<Ignored> {
  static Object to(Ignored) { return {}; }
};

template <class T, class = void>
struct IsFunction : std::false_type {};
template <class T>
struct IsFunction<T, std::void_t<decltype(std::function(std::declval<T>()))>> : std::true_type {};

/* A module, or a library of operators. */
struct Definitions {
  Object object;
  std::string text;

  template <class T>
  static Object value(const T& given) {
    if constexpr (IsFunction<std::decay_t<T>>::value) {
      return python_function(std::function(given));
    } else {
      return Object::of(given);
    }
  }
  template <class... A>
  Definitions& def(const A&... parts) { return object.call("define", value(parts)...), *this; }
  template <class... A>
  Definitions& impl(const A&... parts) { return object.call("implement", value(parts)...), *this; }
  std::string& doc() { return text; }
};

/* Runs as the extension is loaded. An empty `library` means the module. */
inline bool announce(const char* library, const char* key, void (*define)(Definitions&)) {
  const auto fill = [define](Object target) {
    Definitions definitions{target};
    define(definitions);
  };
  ask("announce", library, key, python_function(std::function(fill)));
  return true;
}

}  // namespace warpglass

namespace pybind11 {
using module_ = warpglass::Definitions;
using module = module_;
using arg = warpglass::Parameter;
using object = warpglass::Object;
using none = warpglass::Ignored;
using kw_only = warpglass::Ignored;
using gil_scoped_release = warpglass::Ignored;
template <class... Guards>
using call_guard = warpglass::Ignored;
namespace literals {
inline arg operator""_a(const char* name, size_t) { return arg(name); }
}  // namespace literals
}  // namespace pybind11
namespace py = pybind11;

namespace torch {
using Library = warpglass::Definitions;
template <class F>
F wrap_pybind_function(F function) { return function; }
}  // namespace torch

#define WARPGLASS_JOIN(a, b) a##b
#define WARPGLASS_TEXT(name) #name
#define WARPGLASS_DEFINITIONS(id, library, key, m)                                                                \
  static void WARPGLASS_JOIN(warpglass_define_, id)(warpglass::Definitions&);                                     \
  [[maybe_unused]] static const bool WARPGLASS_JOIN(warpglass_announced_, id) =                                   \
      warpglass::announce(library, key, WARPGLASS_JOIN(warpglass_define_, id));                                   \
  static void WARPGLASS_JOIN(warpglass_define_, id)(warpglass::Definitions & m)
#define PYBIND11_MODULE(name, m) WARPGLASS_DEFINITIONS(__COUNTER__, "", "", m)
#define TORCH_LIBRARY(name, m) WARPGLASS_DEFINITIONS(__COUNTER__, WARPGLASS_TEXT(name), "", m)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, m) WARPGLASS_DEFINITIONS(__COUNTER__, WARPGLASS_TEXT(name), #key, m)
#define TORCH_FN(function) &function
