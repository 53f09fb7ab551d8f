#pragma once

#include "allocation/allocator.h"
#include "allocator_service/messages.h"
#include "base/http.h"

namespace scrim::allocator_service {

inline constexpr const char* kAllocateMethod = "/allocation.AllocationService/Allocate";
inline constexpr const char* kAllocatePath = "/gameserverallocation";

/// Headers, or gRPC metadata, in place of a GameServerAllocation's annotations.
inline constexpr const char* kIdempotencyKeyHeader = "idempotency-key";
inline constexpr const char* kWaitHeader = "scrim-wait";
inline constexpr const char* kGrantHeader = "scrim-grant";  // On the reply.

/// The code that Agones's `--http-unallocated-status-code` stands for.
rpc::Code CodeOfUnallocatedStatus(std::int64_t http_status);

/// Offers an Allocator as Agones's allocator service, over gRPC and REST, with gRPC's health check.
class Service final : public rpc::Handler, public http::Handler {
 public:
  struct Options {
    rpc::Code unallocated_code = rpc::Code::kResourceExhausted;
    std::function<bool()> synced;  // Requests are refused until it is.
    std::function<bool()> ready;   // What the health check reports.
  };

  /// `log` and `allocator` outlive it.
  Service(Log& log, allocation::Allocator& allocator, Options options)
      : log_(log), allocator_(allocator), options_(std::move(options)) {}

  std::optional<Requests> Find(std::string_view method) const override;
  Future<rpc::StatusOr<rpc::Reply>> Serve(std::string_view method, std::string_view message,
                                          const StringMap& metadata) override;
  Future<http::Response> Serve(const http::Request& request) override;

 private:
  Future<rpc::StatusOr<rpc::Reply>> Allocate(std::string_view body, const StringMap& headers,
                                             Encoding encoding);
  void WarnOfIgnored(const Strings& fields);

  Log& log_;
  allocation::Allocator& allocator_;
  Options options_;
  std::set<std::string> warned_fields_;
};

}  // namespace scrim::allocator_service
