// The least that a game server does: it calls Ready, pings, and answers players over UDP.

#include <netinet/in.h>
#include <poll.h>

#include <array>

#include "io/loopback/loopback_client.h"
#include "io/os/file_descriptor.h"
#include "io/os/program.h"

namespace scrim::cmd {
namespace {

class SampleGame {
 public:
  SampleGame(int socket, int sdk_port) : socket_(socket), sdk_port_(sdk_port) {}

  /// Until a player says EXIT.
  void Run() {
    using Clock = std::chrono::steady_clock;
    bool ready = false;
    for (Clock::time_point next_ping; playing_;) {
      ready = ready || Call("/ready");
      if (ready && pinging_ && Clock::now() >= next_ping && Call("/health"))
        next_ping = Clock::now() + 1s;
      pollfd wait{socket_, POLLIN, 0};
      if (poll(&wait, 1, 250) > 0) Answer();
    }
  }

 private:
  bool Call(const char* path) const {
    const auto response =
        io::SendToLoopback(sdk_port_, {.method = "POST", .path = path, .body = "{}"},
                           10s);  // Allocate waits for the Kubernetes API.
    return response && response->status == 200;
  }

  void Answer() {
    std::array<char, 1024> bytes{};
    sockaddr_storage player{};
    socklen_t size = sizeof player;
    auto* address = reinterpret_cast<sockaddr*>(&player);
    const ssize_t count = recvfrom(socket_, bytes.data(), bytes.size(), 0, address, &size);
    if (count < 0) return;
    const std::string_view word = Trim({bytes.data(), static_cast<std::size_t>(count)});
    bool done = true;
    if (word == "UNHEALTHY") pinging_ = false;
    if (word == "ALLOCATE") done = Call("/allocate");
    if (word == "EXIT") done = Call("/shutdown");
    playing_ = word != "EXIT" || !done;
    const std::string reply = fmt::format("{}: {}\n", done ? "ACK" : "ERROR", word);
    sendto(socket_, reply.data(), reply.size(), 0, address, size);
  }

  int socket_;
  int sdk_port_;
  bool pinging_ = true;
  bool playing_ = true;
};

int Main(const Strings& arguments) {
  std::int64_t port = 7654;
  std::int64_t sdk_port = 9358;
  Flags flags("sample-game",
              "Answers each UDP packet with ACK. ALLOCATE and EXIT call the SDK, and UNHEALTHY "
              "stops its pings.");
  flags.Add("--port PORT", "Where players connect", port, 1, 65535);
  flags.FallBackToEnvironment("GAME_PORT");
  flags.Add("--sdk-port PORT", "The sidecar's REST port", sdk_port, 1, 65535);
  flags.FallBackToEnvironment("AGONES_SDK_HTTP_PORT");
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  const io::FileDescriptor players(socket(AF_INET, SOCK_DGRAM, 0));
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(port))};
  if (bind(players.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return io::ReportError(
        {fmt::format("cannot listen on UDP port {}: {}", port, io::ErrnoMessage())},
        io::kExitJobFailed);
  SampleGame(players.get(), static_cast<int>(sdk_port)).Run();
  return 0;
}

}  // namespace
}  // namespace scrim::cmd

int main(int argc, char** argv) { return scrim::cmd::Main({argv + 1, argv + argc}); }
