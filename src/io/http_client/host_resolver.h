#pragma once

#include <map>
#include <memory>

#include "base/future.h"
#include "base/text.h"
#include "io/loop/asio_loop.h"

namespace scrim::io {

/// Looks up host names, each on a thread of its own, so that a slow lookup delays no other. Those
/// who ask for one name at the same time share a lookup.
class HostResolver : NonCopyable {
 public:
  static constexpr std::size_t kMaxLookups = 256;

  /// The loop outlives it.
  explicit HostResolver(AsioLoop& loop);
  /// Does not wait for the lookups that are under way, since nothing can interrupt them.
  ~HostResolver();

  /// At least one address. Fails if kMaxLookups other names are being looked up.
  Future<Result<Strings>> Resolve(const std::string& host);

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::map<std::string, Signal<const Result<Strings>&>> lookups_;
};

}  // namespace scrim::io
