#include "io/os/secret.h"

#include <unistd.h>

#include <array>

#include "io/os/descriptor.h"

namespace scrim::io {

Result<std::string> RandomSecret() {
  std::array<unsigned char, 32> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0)
    return Fail("cannot get random bytes: {}", LastError());
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace scrim::io
