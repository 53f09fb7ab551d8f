#pragma once

#include <string>

#include "base/result.h"
#include "base/tls.h"

namespace scrim::io {

/// 256 bits that nobody can guess, in hexadecimal.
Result<std::string> RandomSecret();

/// A new key, and a certificate for 127.0.0.1 that is its own authority.
Result<Tls> LoopbackCertificate();

}  // namespace scrim::io
