#pragma once

#include <vector>

// These draw from rapidcheck, so they work only inside a property.
namespace scrim::tests {

/// From 0 to `count - 1`.
int RandomBelow(int count);

template <typename T>
T OneOf(const std::vector<T>& pool) {
  return pool[RandomBelow(static_cast<int>(pool.size()))];
}

template <typename List>
void Shuffle(List& list) {
  for (int i = static_cast<int>(list.size()); i > 1; --i)
    std::swap(list[i - 1], list[RandomBelow(i)]);
}

template <typename T>
std::vector<T> SomeOf(std::vector<T> pool, int least, int most) {
  Shuffle(pool);
  pool.resize(least + RandomBelow(most - least + 1));
  return pool;
}

}  // namespace scrim::tests
