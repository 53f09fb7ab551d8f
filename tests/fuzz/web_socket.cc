#include <netinet/in.h>
#include <sys/socket.h>

#include <array>

#include "io/http/beast_server.h"
#include "io/os/file_descriptor.h"
#include "target.h"
#include "tests/support/sidecar_fixture.h"

namespace scrim::tests {
namespace {

constexpr std::string_view kUpgrade =
    "GET /watch/gameserver HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: "
    "websocket\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

/// The real HTTP server on loopback, in front of a sidecar's routes.
class Server final : public http::Handler {
 public:
  Server() {
    fixture_.Start();
    while (!(listening_ = io::ServeHttp(loop_, {"127.0.0.1", ++port_}, *this).value_or(Handle()))) {
    }
  }

  Future<http::Response> Serve(const http::Request& request) override {
    // Only reads get through, so that no input changes what the next one meets.
    return request.method == "GET" ? *fixture_.SendAtOnce(9358, request) : http::Response();
  }

  /// Sends the parts one after another, and returns what came back.
  std::string Converse(const Strings& parts) {
    const io::FileDescriptor client(socket(AF_INET, SOCK_STREAM, 0));
    const linger reset{1, 0};  // Or the ports would run out.
    setsockopt(client.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
    const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}};
    Require(connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0,
            "the server accepts");

    std::string answer;
    for (const std::string& part : parts) {
      send(client.get(), part.data(), part.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      for (int turns = 0; turns < 16; ++turns) loop_.RunOnce(loop_.Now() + 50us);
      std::array<char, 4096> bytes{};
      answer.append(
          bytes.data(),
          std::max<ssize_t>(recv(client.get(), bytes.data(), bytes.size(), MSG_DONTWAIT), 0));
    }
    return answer;
  }

 private:
  SidecarFixture fixture_;
  io::AsioLoop loop_;
  std::uint16_t port_ = 21000;
  Handle listening_;
};

}  // namespace

void Fuzz(const std::string& input) {
  static Server& server = *new Server;  // At exit it would outlive its thread's list of listeners.
  server.Converse({input});
  server.Converse({std::string(kUpgrade), input});

  Strings probe{std::string(kUpgrade)};
  while (!server.Converse(probe).starts_with("HTTP/1.1 101")) {
    Require(probe.size() < 200, "the next client gets its WebSocket");
    probe.emplace_back();  // It waits a little longer each time.
  }
}

}  // namespace scrim::tests
