#include "base/rpc_errors.h"

#include <array>

#include "base/json.h"

namespace scrim::rpc {

int HttpStatusOf(Code code) {
  constexpr std::array kByCode{200, 499, 500, 400, 504, 404, 409, 403, 429,
                               400, 409, 400, 501, 500, 503, 500, 401};
  return kByCode.at(static_cast<std::size_t>(code));
}

http::Response ErrorResponse(const Status& status) {
  return {HttpStatusOf(status.code),
          fmt::format(R"({{"code":{},"message":{},"details":[]}})", static_cast<int>(status.code),
                      Dump(status.message)),
          "application/json"};
}

}  // namespace scrim::rpc
