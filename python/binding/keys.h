// The calls that every kind of key has.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include <string>
#include <string_view>

#include "offcenter/python/binding/long_call.h"
#include "offcenter/python/binding/values.h"

namespace offcenter::python {

template <typename T>
nb::class_<T> BindKey(nb::module_& module, const char* name, T (*parse)(std::string_view)) {
  return nb::class_<T>(module, name)
      .def_static(
          "parse",
          [parse](const nb::bytes& data) {
            return Await([parse, bytes = std::string(data.c_str(), data.size())] { return parse(bytes); });
          })
      .def("to_json", [](const T& key) { return ToJson(key); });
}

}  // namespace offcenter::python
