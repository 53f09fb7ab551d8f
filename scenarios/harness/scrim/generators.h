// rapidcheck generators of Services, EndpointSlices, Nodes and histories. Link Scrim::testing.
//
// A failing case shrinks by losing steps, objects, endpoints, ports and annotations.

#pragma once

#include <rapidcheck.h>

#include "scrim/random_objects.h"

namespace scrim::harness {

// rapidcheck finds these by their name.
// NOLINTBEGIN(readability-identifier-naming)
inline void showValue(const Objects& objects, std::ostream& out) { out << objects; }
inline void showValue(const Scenario& scenario, std::ostream& out) { out << scenario; }
// NOLINTEND(readability-identifier-naming)

namespace gen {

/// A generator from a function of a Draw, and one that gives the simpler forms of its value.
template <typename T, typename Make, typename Simplify>
rc::Gen<T> From(Make make, Simplify simplify) {
  return [=](rc::Random random, int size) {
    return rc::shrinkable::shrinkRecur(make(Draw{random.next(), size}), [=](const T& value) {
      return rc::seq::fromContainer(simplify(value));
    });
  };
}

inline rc::Gen<Objects> Services(const Choices& choices = {}) {
  return From<Objects>([=](Draw draw) { return RandomServices(choices, draw); }, SimplerObjects);
}

/// Slices for the Services among `objects`, which may be your own manifests.
inline rc::Gen<Objects> Slices(const Objects& objects, const Choices& choices = {}) {
  return From<Objects>([=](Draw draw) { return RandomSlices(objects, choices, draw); },
                       SimplerObjects);
}

inline rc::Gen<Objects> Nodes(const Choices& choices = {}) {
  return From<Objects>([=](Draw draw) { return RandomNodes(choices, draw); }, SimplerObjects);
}

/// Services, their slices, and Nodes.
inline rc::Gen<Objects> Clusters(const Choices& choices = {}) {
  return From<Objects>([=](Draw draw) { return RandomCluster(choices, draw); }, SimplerObjects);
}

/// `setup`, followed by steps in which Services, slices and Nodes come, change and go, among
/// faults. The Services that `setup` applies get slices too. If its flags name namespaces for the
/// gateway and `choices` has none of them, those are used. Shrinking leaves `setup` as it is.
inline rc::Gen<Scenario> Histories(const Scenario& setup = {}, const Choices& choices = {}) {
  return From<Scenario>([=](Draw draw) { return RandomHistory(setup, choices, draw); },
                        [kept = setup.steps.size()](const Scenario& history) {
                          return SimplerHistories(history, kept);
                        });
}

}  // namespace gen
}  // namespace scrim::harness
