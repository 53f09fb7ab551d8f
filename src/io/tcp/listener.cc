#include "io/tcp/listener.h"

#include <boost/asio/ip/v6_only.hpp>

#include <list>
#include <vector>

namespace scrim::io {
namespace {

namespace ip = boost::asio::ip;
using boost::system::error_code;
using ip::tcp;

constexpr std::size_t kMaxClients = 1024;
constexpr Duration kClientPatience = 60s;
constexpr std::size_t kMaxHeldByAll = 32 << 20;

thread_local std::size_t held_by_all = 0;

/// Descriptors belong to the process, so when they run out, any listener's client may give way.
class Listener;
std::list<Listener*>& AllListeners() {
  static thread_local std::list<Listener*> listeners;
  return listeners;
}

class Listener : public std::enable_shared_from_this<Listener>, Pinned {
 public:
  Listener(AsioLoop& loop, MakeClient make) : loop_(loop), make_(std::move(make)) {
    AllListeners().push_back(this);
  }

  ~Listener() {
    AllListeners().remove(this);
    for (const auto& client : Clients()) client->Close();
  }

  /// Throws, as Asio does.
  void Open(const tcp::endpoint& endpoint) {
    tcp::acceptor acceptor(loop_.context(), endpoint.protocol());
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    if (endpoint.address() == ip::address_v6::any()) acceptor.set_option(ip::v6_only(false));
    acceptor.bind(endpoint);
    acceptor.listen();
    Accept(doors_.emplace_back(Door{std::move(acceptor)}));
  }

  std::vector<std::shared_ptr<Client>> Clients() const {
    std::vector<std::shared_ptr<Client>> alive;
    for (const auto& weak : clients_) {
      if (auto client = weak.lock()) alive.push_back(std::move(client));
    }
    return alive;
  }

 private:
  struct Door {
    tcp::acceptor acceptor;
    Timer pause;
  };

  void Accept(Door& door) {
    door.acceptor.async_accept(
        [weak = weak_from_this(), &door](const error_code& error, tcp::socket socket) {
          if (const auto self = weak.lock()) self->OnAccept(door, error, std::move(socket));
        });
  }

  void OnAccept(Door& door, error_code error, tcp::socket socket) {
    if (error) {
      const bool made_room =
          error == boost::asio::error::no_descriptors && MakeRoom(AllListeners());
      door.pause = loop_.After(made_room ? 0ms : 100ms, [this, &door] { Accept(door); });
      return;
    }
    std::erase_if(clients_, [](const auto& client) { return client.expired(); });
    if (clients_.size() < kMaxClients || MakeRoom({this})) {
      socket.set_option(tcp::no_delay(true), error);
      const std::shared_ptr<Client> client = make_(std::move(socket));
      clients_.push_back(client);
      client->Start();
      if (!sweep_) SweepLater();
    }
    Accept(door);
  }

  static bool MakeRoom(const std::list<Listener*>& listeners) {
    std::shared_ptr<Client> oldest;
    Listener* owner = nullptr;
    for (Listener* listener : listeners) {
      for (const auto& client : listener->Clients()) {
        if (client->phase() == Client::Phase::kAttended) continue;
        if (oldest != nullptr && oldest->since() <= client->since()) continue;
        oldest = client;
        owner = listener;
      }
    }
    if (oldest == nullptr) return false;
    std::erase_if(owner->clients_, [&](const auto& client) { return client.lock() == oldest; });
    oldest->Close();
    return true;
  }

  // One timer for all, since one for each request would cost as much as serving it.
  void SweepLater() {
    sweep_ = loop_.After(kClientPatience / 4, [this] {
      const auto clients = Clients();
      for (const auto& client : clients) {
        if (client->phase() == Client::Phase::kOwing &&
            loop_.Now() - client->since() > kClientPatience)
          client->Close();
      }
      clients.empty() ? void(sweep_ = {}) : SweepLater();
    });
  }

  AsioLoop& loop_;
  MakeClient make_;
  std::list<Door> doors_;
  std::vector<std::weak_ptr<Client>> clients_;
  Timer sweep_;
};

/// Whether it could be opened; false only on a machine without IPv6.
bool OpenV6(Listener& listener, const ip::address_v6& host, std::uint16_t port) {
  try {
    listener.Open({host, port});
    return true;
  } catch (const boost::system::system_error& error) {
    if (error.code() == boost::asio::error::address_in_use) throw;
    return false;
  }
}

}  // namespace

Client::~Client() { held_by_all -= held_; }

void Client::Hold(std::size_t bytes) {
  held_by_all += bytes - held_;
  held_ = bytes;
  while (bytes > 0 && held_by_all > kMaxHeldByAll) {
    std::shared_ptr<Client> largest;
    for (const Listener* listener : AllListeners()) {
      for (const auto& client : listener->Clients()) {
        if (client->held_ > (largest != nullptr ? largest->held_ : 0)) largest = client;
      }
    }
    if (largest == nullptr) return;
    largest->Hold(0);
    largest->Shed();
  }
}

Result<Handle> Listen(AsioLoop& loop, const HostPort& address, MakeClient make) {
  const auto port = static_cast<std::uint16_t>(address.port);
  auto listener = std::make_shared<Listener>(loop, std::move(make));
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
