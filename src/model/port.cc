#include "model/port.h"

namespace scrim::model {
namespace {

const Strings kTransports{"TCP", "UDP", "SCTP"};

}  // namespace

std::string NameOf(Transport transport) { return kTransports[static_cast<std::size_t>(transport)]; }

Port ReadPort(const Field& port, const Field& number) {
  return {port["name"].String(), number.Int(0, 1, 65535),
          port["protocol"].Choice<Transport>(kTransports)};
}

}  // namespace scrim::model
