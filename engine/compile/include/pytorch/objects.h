/* Python's objects, through a few functions of its stable interface. The interpreter that loads us has them. */
#pragma once

extern "C" {
typedef struct _object PyObject;
extern PyObject _Py_NoneStruct;
extern PyObject* PyExc_RuntimeError;
int Py_IsInitialized();
void Py_IncRef(PyObject*);
void Py_DecRef(PyObject*);
PyObject* PyErr_Occurred();
void PyErr_SetString(PyObject*, const char*);
PyObject* PyImport_ImportModule(const char*);
PyObject* PyObject_GetAttrString(PyObject*, const char*);
PyObject* PyObject_CallFunctionObjArgs(PyObject*, ...);
int PyObject_IsTrue(PyObject*);
PyObject* PyBool_FromLong(long);
PyObject* PyLong_FromLongLong(long long);
long long PyLong_AsLongLong(PyObject*);
PyObject* PyFloat_FromDouble(double);
double PyFloat_AsDouble(PyObject*);
PyObject* PyUnicode_FromString(const char*);
const char* PyUnicode_AsUTF8AndSize(PyObject*, ptrdiff_t*);
PyObject* PyList_New(ptrdiff_t);
ptrdiff_t PySequence_Size(PyObject*);
PyObject* PySequence_GetItem(PyObject*, ptrdiff_t);
}

namespace warpglass {

/* Python has an exception to raise, once the C++ code has been left. */
struct Raised {};

template <class T>
T checked(T result) {
  if (PyErr_Occurred()) throw Raised{};
  return result;
}

/* `to` gives the Object for a T, and `from` the T for an Object. */
template <class T, class = void>
struct Convert;

class Object {
 public:
  /* None. */
  Object() = default;
  /* Takes over a new reference. */
  explicit Object(PyObject* made) : pointer_(checked(made)) {}
  Object(const Object& other) : pointer_(other.pointer_) { if (pointer_) Py_IncRef(pointer_); }
  Object& operator=(Object other) { return std::swap(pointer_, other.pointer_), *this; }
  ~Object() { if (pointer_ && Py_IsInitialized()) Py_DecRef(pointer_); }

  template <class T>
  static Object of(const T& value) { return Convert<std::decay_t<const T>>::to(value); }
  template <class T>
  T as() const { return Convert<T>::from(*this); }

  PyObject* get() const { return pointer_ ? pointer_ : &_Py_NoneStruct; }
  PyObject* new_reference() const { return Py_IncRef(get()), get(); }
  bool is_none() const { return get() == &_Py_NoneStruct; }
  Object attr(const char* name) const { return Object(PyObject_GetAttrString(get(), name)); }
  size_t size() const { return checked(PySequence_Size(get())); }
  Object operator[](size_t index) const { return Object(PySequence_GetItem(get(), index)); }
  template <class... A>
  Object call(const char* method, const A&... arguments) const {
    return Object(PyObject_CallFunctionObjArgs(attr(method).get(), of(arguments).get()..., nullptr));
  }

 private:
  PyObject* pointer_ = nullptr;
};

/* Calls a function of python/warpglass/extensions/services.py. */
template <class... A>
Object ask(const char* name, const A&... arguments) {
  return Object(PyImport_ImportModule("warpglass.extensions.services")).call(name, arguments...);
}

template <class Range>
Object list_of(const Range& items) {
  const Object list(PyList_New(0));
  for (const auto& item : items) list.call("append", item);
  return list;
}

template <>
struct Convert<Object> {
  static Object to(const Object& value) { return value; }
  static Object from(const Object& value) { return value; }
};
template <>
struct Convert<bool> {
  static Object to(bool value) { return Object(PyBool_FromLong(value)); }
  static bool from(const Object& value) { return checked(PyObject_IsTrue(value.get())); }
};
template <class T>
struct Convert<T, std::enable_if_t<std::is_integral_v<T>>> {
  static Object to(T value) { return Object(PyLong_FromLongLong(value)); }
  static T from(const Object& value) { return T(checked(PyLong_AsLongLong(value.get()))); }
};
template <class T>
struct Convert<T, std::enable_if_t<std::is_floating_point_v<T> || c10::kIsSmallFloat<T>>> {
  static Object to(T value) { return Object(PyFloat_FromDouble(double(value))); }
  static T from(const Object& value) { return T(checked(PyFloat_AsDouble(value.get()))); }
};
template <>
struct Convert<std::string> {
  static Object to(const std::string& value) { return Object(PyUnicode_FromString(value.c_str())); }
  static std::string from(const Object& value) { return checked(PyUnicode_AsUTF8AndSize(value.get(), nullptr)); }
};
template <>
struct Convert<const char*> : Convert<std::string> {};
template <>
struct Convert<std::nullopt_t> {
  static Object to(std::nullopt_t) { return {}; }
};
template <class T>
struct Convert<std::optional<T>> {
  static Object to(const std::optional<T>& value) { return value ? Object::of(*value) : Object(); }
  static std::optional<T> from(const Object& value) {
    return value.is_none() ? std::nullopt : std::optional<T>(value.as<T>());
  }
};
template <class T>
struct Convert<std::vector<T>> {
  static Object to(const std::vector<T>& items) { return list_of(items); }
  static std::vector<T> from(const Object& list) {
    std::vector<T> items;
    for (size_t i = 0; i < list.size(); ++i) items.push_back(list[i].as<T>());
    return items;
  }
};
template <class... T>
struct Convert<std::tuple<T...>> {
  static Object to(const std::tuple<T...>& parts) {
    return std::apply([](const T&... each) { return ask("as_tuple", each...); }, parts);
  }
  static std::tuple<T...> from(const Object& parts) {
    [[maybe_unused]] size_t next = 0;
    return std::tuple<T...>{parts[next++].as<T>()...};
  }
};
template <class A, class B>
struct Convert<std::pair<A, B>> : Convert<std::tuple<A, B>> {};
template <>
struct Convert<c10::ScalarType> {
  static Object to(c10::ScalarType type) { return ask("dtype", c10::kScalarTypes[int(type)].python_name); }
  static c10::ScalarType from(const Object& dtype) {
    const std::string name = dtype.call("__str__").as<std::string>().substr(sizeof "torch");
    int row = 0;
    while (row < int(c10::ScalarType::Undefined) && name != c10::kScalarTypes[row].python_name) ++row;
    return c10::ScalarType(row);
  }
};

}  // namespace warpglass
