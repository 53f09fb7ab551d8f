#pragma once

#include "fleet/family.h"

namespace scrim::fleet {

/// Remembers the servers of one set that ended before they were of use, and makes the place of each
/// rest for longer as wave follows wave. The other places are filled as usual.
class Setbacks {
 public:
  static constexpr Duration kFirstRest = 5s;
  static constexpr Duration kLongestRest = 2min;

  /// Is told of each change to a server of the set.
  void Note(const model::GameServer& before, const model::GameServer& after, Time now);

  /// Fills in the member's resting places and trouble.
  void Describe(Time now, Member& member);

  /// The set is whole again.
  void Recover() { trouble_.reset(); }

 private:
  int waves_ = 0;
  Time last_wave_;
  Time last_failure_;
  std::map<std::string, Time> resting_;
  std::optional<model::Trouble> trouble_;
};

}  // namespace scrim::fleet
