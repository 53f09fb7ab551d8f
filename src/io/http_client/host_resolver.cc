#include "io/http_client/host_resolver.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <mutex>
#include <thread>

#include "base/ip_address.h"

namespace scrim::io {
namespace {

Result<Strings> LookUp(const std::string& host) {
  try {
    boost::asio::io_context context;
    boost::asio::ip::tcp::resolver resolver(context);
    Strings addresses;
    for (const auto& entry : resolver.resolve(host, "", boost::asio::ip::resolver_base::flags()))
      addresses.push_back(entry.endpoint().address().to_string());
    return addresses;
  } catch (const boost::system::system_error& error) {
    return Fail("{}", error.code().message());
  }
}

}  // namespace

struct HostResolver::Shared {
  std::mutex mutex;
  AsioLoop* loop = nullptr;  // Null once the resolver is gone. Only the loop's thread sets it.
};

HostResolver::HostResolver(AsioLoop& loop) : shared_(std::make_shared<Shared>()) {
  shared_->loop = &loop;
}

HostResolver::~HostResolver() {
  const std::lock_guard lock(shared_->mutex);
  shared_->loop = nullptr;
}

Future<Result<Strings>> HostResolver::Resolve(const std::string& host) {
  if (IpAddress::Parse(host)) return Strings{host};
  if (!lookups_.contains(host)) {
    if (lookups_.size() == kMaxLookups)
      return Result<Strings>(Fail("too many lookups are under way"));
    std::thread([this, shared = shared_, host] {
      const Result<Strings> addresses = LookUp(host);
      const std::lock_guard lock(shared->mutex);
      if (shared->loop == nullptr) return;
      shared->loop->Post([this, shared, host, addresses] {
        if (shared->loop != nullptr) lookups_.extract(host).mapped().Emit(addresses);
      });
    }).detach();
  }
  return Future<Result<Strings>>::From(
      [&](const auto& done) { return lookups_[host].Subscribe(done); });
}

}  // namespace scrim::io
