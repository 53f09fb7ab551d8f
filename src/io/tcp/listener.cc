#include "io/tcp/listener.h"

#include <boost/asio/ip/v6_only.hpp>

#include <list>
#include <vector>

namespace scrim::io {
namespace {

namespace ip = boost::asio::ip;
using boost::system::error_code;
using ip::tcp;

constexpr std::size_t kMaxConnections = 1024;
constexpr Duration kPeerTimeout = 60s;
constexpr std::size_t kMaxTotalBufferedBytes = 32 << 20;

thread_local std::size_t total_buffered_bytes = 0;

/// Descriptors are per process, so when they run out, any listener's connection may be closed.
class TcpListener;
std::list<TcpListener*>& AllListeners() {
  static thread_local std::list<TcpListener*> listeners;
  return listeners;
}

class TcpListener : public std::enable_shared_from_this<TcpListener>, NonCopyable {
 public:
  TcpListener(AsioLoop& loop, ConnectionFactory factory)
      : loop_(loop), factory_(std::move(factory)) {
    AllListeners().push_back(this);
  }

  ~TcpListener() {
    AllListeners().remove(this);
    for (const auto& connection : Connections()) connection->Close();
  }

  /// Throws, as Asio does.
  void Open(const tcp::endpoint& endpoint) {
    tcp::acceptor acceptor(loop_.context(), endpoint.protocol());
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    if (endpoint.address() == ip::address_v6::any()) acceptor.set_option(ip::v6_only(false));
    acceptor.bind(endpoint);
    acceptor.listen();
    Accept(sockets_.emplace_back(ListeningSocket{std::move(acceptor)}));
  }

  std::vector<std::shared_ptr<ServerConnection>> Connections() const {
    std::vector<std::shared_ptr<ServerConnection>> alive;
    for (const auto& weak : connections_) {
      if (auto connection = weak.lock()) alive.push_back(std::move(connection));
    }
    return alive;
  }

  /// Does nothing unless `old` is one of its connections.
  void Replace(const ServerConnection* old, const std::shared_ptr<ServerConnection>& next) {
    const auto is_old = [old](const auto& connection) { return connection.lock().get() == old; };
    std::ranges::replace_if(connections_, is_old, next);
  }

 private:
  struct ListeningSocket {
    tcp::acceptor acceptor;
    Timer retry_timer;
  };

  void Accept(ListeningSocket& listening) {
    listening.acceptor.async_accept(
        [weak = weak_from_this(), &listening](const error_code& error, tcp::socket socket) {
          if (const auto self = weak.lock()) self->OnAccept(listening, error, std::move(socket));
        });
  }

  void OnAccept(ListeningSocket& listening, error_code error, tcp::socket socket) {
    if (error) {
      const bool evicted =
          error == boost::asio::error::no_descriptors && EvictOldestConnection(AllListeners());
      listening.retry_timer =
          loop_.After(evicted ? 0ms : 100ms, [this, &listening] { Accept(listening); });
      return;
    }
    std::erase_if(connections_, [](const auto& connection) { return connection.expired(); });
    if (connections_.size() < kMaxConnections || EvictOldestConnection({this})) {
      socket.set_option(tcp::no_delay(true), error);
      const std::shared_ptr<ServerConnection> connection = factory_(std::move(socket));
      connections_.push_back(connection);
      connection->Start();
      if (!timeout_check_) ScheduleTimeoutCheck();
    }
    Accept(listening);
  }

  static bool EvictOldestConnection(const std::list<TcpListener*>& listeners) {
    std::shared_ptr<ServerConnection> oldest;
    TcpListener* owner = nullptr;
    for (TcpListener* listener : listeners) {
      for (const auto& connection : listener->Connections()) {
        if (connection->phase() == ServerConnection::Phase::kServing) continue;
        if (oldest != nullptr && oldest->phase_start() <= connection->phase_start()) continue;
        oldest = connection;
        owner = listener;
      }
    }
    if (oldest == nullptr) return false;
    std::erase_if(owner->connections_,
                  [&](const auto& connection) { return connection.lock() == oldest; });
    oldest->Close();
    return true;
  }

  // One timer for all connections, since a timer per request would cost as much as serving it.
  void ScheduleTimeoutCheck() {
    timeout_check_ = loop_.After(kPeerTimeout / 4, [this] {
      const auto connections = Connections();
      for (const auto& connection : connections) {
        if (connection->phase() == ServerConnection::Phase::kWaitingForPeer &&
            loop_.Now() - connection->phase_start() > kPeerTimeout)
          connection->Close();
      }
      if (!connections.empty()) return ScheduleTimeoutCheck();
      timeout_check_ = {};
    });
  }

  AsioLoop& loop_;
  ConnectionFactory factory_;
  std::list<ListeningSocket> sockets_;
  std::vector<std::weak_ptr<ServerConnection>> connections_;
  Timer timeout_check_;
};

/// Returns false only on a machine without IPv6.
bool OpenV6(TcpListener& listener, const ip::address_v6& host, std::uint16_t port) {
  try {
    listener.Open({host, port});
    return true;
  } catch (const boost::system::system_error& error) {
    if (error.code() == boost::asio::error::address_in_use) throw;
    return false;
  }
}

}  // namespace

ServerConnection::~ServerConnection() { total_buffered_bytes -= buffered_bytes_; }

void ServerConnection::HandOver(const std::shared_ptr<ServerConnection>& next) const {
  for (TcpListener* listener : AllListeners()) listener->Replace(this, next);
  next->Start();
}

void ServerConnection::SetBufferedBytes(std::size_t bytes) {
  total_buffered_bytes += bytes - buffered_bytes_;
  buffered_bytes_ = bytes;
  while (bytes > 0 && total_buffered_bytes > kMaxTotalBufferedBytes) {
    std::shared_ptr<ServerConnection> largest;
    for (const TcpListener* listener : AllListeners()) {
      for (const auto& connection : listener->Connections()) {
        const std::size_t largest_bytes = largest != nullptr ? largest->buffered_bytes_ : 0;
        if (connection->buffered_bytes_ > largest_bytes) largest = connection;
      }
    }
    if (largest == nullptr) return;
    largest->SetBufferedBytes(0);
    largest->DropUnfinishedRequests();
  }
}

Result<Handle> Listen(AsioLoop& loop, const HostPort& address, ConnectionFactory factory) {
  const auto port = static_cast<std::uint16_t>(address.port);
  auto listener = std::make_shared<TcpListener>(loop, std::move(factory));
  try {
    if (address.host.empty()) {
      if (!OpenV6(*listener, ip::address_v6::any(), port)) listener->Open({tcp::v4(), port});
    } else if (address.host == "localhost") {
      listener->Open({ip::address_v4::loopback(), port});
      OpenV6(*listener, ip::address_v6::loopback(), port);
    } else if (IpAddress::Parse(address.host)) {
      listener->Open({ip::make_address(address.host), port});
    } else {
      const auto found = tcp::resolver(loop.context()).resolve(address.host, "");
      listener->Open({found.begin()->endpoint().address(), port});
    }
  } catch (const boost::system::system_error& error) {
    return Fail("cannot listen on {}: {}", address.ToString(), error.code().message());
  }
  return Handle(std::move(listener));
}

}  // namespace scrim::io
