#pragma once

namespace scrim::io {

/// Whether something listens on this TCP port just now, on any address.
bool IsPortTaken(int port);

}  // namespace scrim::io
