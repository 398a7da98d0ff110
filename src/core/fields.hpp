// The members of a struct as a tuple, so that code which must treat all of them cannot forget a new one.
#pragma once

#include <tuple>
#include <type_traits>

namespace tessera {

struct AnyField {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

// A base class counts as one.
template <class Aggregate, class... Known>
constexpr int count_fields() {
  if constexpr (requires { Aggregate{Known{}..., AnyField{}}; }) {
    return count_fields<Aggregate, Known..., AnyField>();
  } else {
    return sizeof...(Known);
  }
}

// A type with a base class or a constructor needs an overload of its own.
template <class Aggregate>
requires std::is_aggregate_v<Aggregate>
auto fields_of(Aggregate& whole) {
  constexpr int kCount = count_fields<Aggregate>();
  static_assert(kCount <= 32);
#define TESSERA_TIE_IF(count, ...)   \
  if constexpr (kCount == (count)) { \
    auto& [__VA_ARGS__] = whole;     \
    return std::tie(__VA_ARGS__);    \
  }
  TESSERA_TIE_IF(1, a)
  TESSERA_TIE_IF(2, a, b)
  TESSERA_TIE_IF(3, a, b, c)
  TESSERA_TIE_IF(4, a, b, c, d)
  TESSERA_TIE_IF(5, a, b, c, d, e)
  TESSERA_TIE_IF(6, a, b, c, d, e, f)
  TESSERA_TIE_IF(7, a, b, c, d, e, f, g)
  TESSERA_TIE_IF(8, a, b, c, d, e, f, g, h)
  TESSERA_TIE_IF(9, a, b, c, d, e, f, g, h, i)
  TESSERA_TIE_IF(10, a, b, c, d, e, f, g, h, i, j)
  TESSERA_TIE_IF(11, a, b, c, d, e, f, g, h, i, j, k)
  TESSERA_TIE_IF(12, a, b, c, d, e, f, g, h, i, j, k, l)
  TESSERA_TIE_IF(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  TESSERA_TIE_IF(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  TESSERA_TIE_IF(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  TESSERA_TIE_IF(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  TESSERA_TIE_IF(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  TESSERA_TIE_IF(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  TESSERA_TIE_IF(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  TESSERA_TIE_IF(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  TESSERA_TIE_IF(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  TESSERA_TIE_IF(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  TESSERA_TIE_IF(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  TESSERA_TIE_IF(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
  TESSERA_TIE_IF(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
  TESSERA_TIE_IF(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
  TESSERA_TIE_IF(27, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A)
  TESSERA_TIE_IF(28, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B)
  TESSERA_TIE_IF(29, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C)
  TESSERA_TIE_IF(30, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, D)
  TESSERA_TIE_IF(31, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, D, E)
  TESSERA_TIE_IF(32, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, D, E, F)
#undef TESSERA_TIE_IF
}

}  // namespace tessera
