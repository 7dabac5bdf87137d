// NVTX for C++: ranges that last for a scope or a function, marks, domains and attributes. CUB names its calls with it.
#pragma once
#pragma GCC system_header
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <nvtx3/nvToolsExt.h>

#define NVTX3_CPP_DEFINITIONS_V1_0

namespace nvtx3 {
inline namespace v1 {

/// A domain is named by a type that has `static constexpr const char* name`.
class domain {
 public:
  struct global {};

  template <class D = global>
  static const domain& get() noexcept {
    static const domain one(handle_of(static_cast<D*>(nullptr)));
    return one;
  }
  operator nvtxDomainHandle_t() const noexcept { return handle_; }

 private:
  explicit domain(nvtxDomainHandle_t handle) : handle_(handle) {}
  template <class D>
  static nvtxDomainHandle_t handle_of(D*) {
    return create(D::name);
  }
  static nvtxDomainHandle_t handle_of(global*) { return nullptr; }
  static nvtxDomainHandle_t create(const char* name) { return nvtxDomainCreateA(name); }
  static nvtxDomainHandle_t create(const wchar_t* name) { return nvtxDomainCreateW(name); }

  nvtxDomainHandle_t handle_;
};

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

class color {
 public:
  using value_type = uint32_t;
  constexpr explicit color(uint32_t value) noexcept : value_(value) {}
  constexpr color(argb it) noexcept : value_(uint32_t(it.alpha) << 24 | it.red << 16 | it.green << 8 | it.blue) {}
  constexpr color(rgb it) noexcept : color(argb(0xFF, it.red, it.green, it.blue)) {}
  constexpr uint32_t get_value() const noexcept { return value_; }

 private:
  uint32_t value_;
};

class category {
 public:
  using id_type = uint32_t;
  constexpr explicit category(uint32_t id) noexcept : id_(id) {}
  constexpr uint32_t get_id() const noexcept { return id_; }

 private:
  uint32_t id_;
};

template <class D = domain::global>
class named_category_in : public category {
 public:
  template <class Character>
  named_category_in(uint32_t id, const Character*) noexcept : category(id) {}
  template <class C>
  static const named_category_in& get() noexcept {
    static const named_category_in one(C::id, C::name);
    return one;
  }
};
using named_category = named_category_in<>;

template <class D = domain::global>
class registered_string_in {
 public:
  explicit registered_string_in(const char* text) noexcept
      : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text)) {}
  explicit registered_string_in(const wchar_t* text) noexcept
      : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text)) {}
  template <class Character>
  explicit registered_string_in(const std::basic_string<Character>& text) noexcept
      : registered_string_in(text.c_str()) {}
  template <class M>
  static const registered_string_in& get() noexcept {
    static const registered_string_in one(M::message);
    return one;
  }
  nvtxStringHandle_t get_handle() const noexcept { return handle_; }

 private:
  nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

class message {
 public:
  message(const char* text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII) { value_.ascii = text; }
  message(const wchar_t* text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) { value_.unicode = text; }
  template <class Character>
  message(const std::basic_string<Character>& text) noexcept : message(text.c_str()) {}
  template <class D>
  message(const registered_string_in<D>& text) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) {
    value_.registered = text.get_handle();
  }
  nvtxMessageValue_t get_value() const noexcept { return value_; }
  nvtxMessageType_t get_type() const noexcept { return type_; }

 private:
  nvtxMessageType_t type_;
  nvtxMessageValue_t value_;
};

/// The Host view does not show it.
struct payload {
  template <class Number>
  constexpr explicit payload(Number) noexcept {}
};

/// Takes a message, a colour, a category and a payload in any order. The first of each kind counts.
class event_attributes {
 public:
  using value_type = nvtxEventAttributes_t;
  constexpr event_attributes() noexcept : all_{NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE} {}
  template <class... More>
  explicit event_attributes(const message& it, const More&... more) noexcept : event_attributes(more...) {
    all_.messageType = it.get_type();
    all_.message = it.get_value();
  }
  template <class... More>
  explicit event_attributes(const color& it, const More&... more) noexcept : event_attributes(more...) {
    all_.colorType = NVTX_COLOR_ARGB;
    all_.color = it.get_value();
  }
  template <class... More>
  explicit event_attributes(const category& it, const More&... more) noexcept : event_attributes(more...) {
    all_.category = it.get_id();
  }
  template <class... More>
  explicit event_attributes(const payload&, const More&... more) noexcept : event_attributes(more...) {}
  constexpr const value_type* get() const noexcept { return &all_; }

 private:
  value_type all_;
};

template <class D = domain::global>
class scoped_range_in {
 public:
  template <class... Attributes>
  explicit scoped_range_in(const Attributes&... attributes) noexcept {
    nvtxDomainRangePushEx(domain::get<D>(), event_attributes(attributes...).get());
  }
  scoped_range_in(const scoped_range_in&) = delete;
  scoped_range_in& operator=(const scoped_range_in&) = delete;
  ~scoped_range_in() noexcept { nvtxDomainRangePop(domain::get<D>()); }
};
using scoped_range = scoped_range_in<>;

class range_handle {
 public:
  using value_type = nvtxRangeId_t;
  constexpr explicit range_handle(nvtxRangeId_t id = 0) noexcept : id_(id) {}
  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  constexpr nvtxRangeId_t get_value() const noexcept { return id_; }

 private:
  nvtxRangeId_t id_;
};

template <class D = domain::global, class... Attributes>
range_handle start_range_in(const Attributes&... attributes) noexcept {
  return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(attributes...).get()));
}
template <class D = domain::global>
void end_range_in(range_handle range) noexcept {
  nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}
template <class D = domain::global, class... Attributes>
void mark_in(const Attributes&... attributes) noexcept {
  nvtxDomainMarkEx(domain::get<D>(), event_attributes(attributes...).get());
}
template <class... Attributes>
range_handle start_range(const Attributes&... attributes) noexcept {
  return start_range_in<>(attributes...);
}
inline void end_range(range_handle range) noexcept { end_range_in<>(range); }
template <class... Attributes>
void mark(const Attributes&... attributes) noexcept {
  mark_in<>(attributes...);
}

/// Unlike a scoped range, it may move and may end in any order.
template <class D = domain::global>
class unique_range_in {
 public:
  template <class... Attributes>
  explicit unique_range_in(const Attributes&... attributes) noexcept : range_(start_range_in<D>(attributes...)) {}
  unique_range_in(unique_range_in&& other) noexcept { std::swap(range_, other.range_); }
  unique_range_in& operator=(unique_range_in other) noexcept {
    std::swap(range_, other.range_);
    return *this;
  }
  ~unique_range_in() noexcept { end_range_in<D>(range_); }

 private:
  range_handle range_;
};
using unique_range = unique_range_in<>;

}  // namespace v1
}  // namespace nvtx3

#define NVTX3_FUNC_RANGE_IN(D) const ::nvtx3::scoped_range_in<D> nvtx3_range__(__func__);
#define NVTX3_FUNC_RANGE_IF_IN(D, condition)             \
  struct Nvtx3Range__ {                                  \
    ::nvtx3::range_handle range;                         \
    ~Nvtx3Range__() { ::nvtx3::end_range_in<D>(range); } \
  } const nvtx3_range__{(condition) ? ::nvtx3::start_range_in<D>(__func__) : ::nvtx3::range_handle()};
#define NVTX3_FUNC_RANGE() NVTX3_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF(condition) NVTX3_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)
