#pragma once

#include <string>

#include "base/field.h"

namespace scrim::model {

enum class Transport { kTcp, kUdp, kSctp };

std::string NameOf(Transport transport);

/// A port of a Service, a slice or a container. An empty name is a name like any other.
struct Port {
  std::string name;
  int number = 0;  // 0 in a slice that does not specify it.
  Transport transport = Transport::kTcp;

  auto operator<=>(const Port&) const = default;
};

/// Reads `name` and `protocol` from `port`, and the number from `number`.
Port ReadPort(const Field& port, const Field& number);

}  // namespace scrim::model
