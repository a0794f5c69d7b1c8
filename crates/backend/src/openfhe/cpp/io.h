// What emitted code expects of the standard library, and a driver's input and output.
// Standard input has the number of calls, then the scalars of their arguments.
#ifndef DRIVER_IO_H
#define DRIVER_IO_H

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <type_traits>
#include <vector>

#ifndef DRIVER_LEAN
#include <cmath>
#include <complex>
#include <fstream>
#include <iostream>
#include <string>
#endif

namespace driver {

template <class T>
T read() {
  char word[400];
  if (std::scanf("%399s", word) != 1) std::exit(2);
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(std::strtod(word, nullptr));
  } else {
    return static_cast<T>(std::strtoll(word, nullptr, 10));
  }
}

template <class T>
std::vector<T> read(size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = read<T>();
  return values;
}

template <class T>
void print(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    std::printf(" %.17g", static_cast<double>(value));
  } else {
    std::printf(" %lld", static_cast<long long>(value));
  }
}

inline void end_line() {
  std::puts("");
  std::fflush(stdout);
}

template <class T>
void show(T value) {
  std::printf("result:");
  print(value);
  end_line();
}

template <class T>
void show(const std::vector<T>& values) {
  std::printf("result:");
  for (size_t i = 0; i < values.size(); ++i) print<T>(values[i]);
  end_line();
}

inline void end_call() {
  std::printf("returned");
  end_line();
}

}  // namespace driver

#endif
