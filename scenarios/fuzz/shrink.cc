#include "scenarios/fuzz/shrink.h"

#include <algorithm>

#include "base/duration.h"

namespace scrim::scenarios {
namespace {

using Pointer = Json::json_pointer;

constexpr int kMaxRuns = 2500;

class Shrinker {
 public:
  Shrinker(Json draft, const std::function<bool(const Json&)>& fails)
      : best_(std::move(draft)), fails_(fails) {}

  // Cheap rounds come first, so that few steps are left for those that try many seeds.
  Json Run() {
    for (const int seeds : {1, 4, 16}) {
      seeds_ = seeds;
      while (DropAmong(Pointer("/steps"), 1)) {
      }
      seeds_ = std::min(seeds, 4);
      Simplify();
    }
    return best_;
  }

 private:
  bool Adopt(Json candidate) {
    const auto first = best_.value("seed", std::uint64_t{1});
    for (int i = 0; i < seeds_ && runs_ < kMaxRuns; ++i, ++runs_) {
      candidate["seed"] = first + i;
      if (!fails_(candidate)) continue;
      best_ = std::move(candidate);
      return true;
    }
    return false;
  }

  /// Tries without halves of a list, then without quarters, and so on. True if it got shorter.
  bool DropAmong(const Pointer& list, std::ptrdiff_t least) {
    if (!best_.contains(list) || !best_[list].is_array()) return false;
    const auto size = [&] { return std::ssize(best_[list]); };
    const std::ptrdiff_t before = size();
    for (std::ptrdiff_t chunk = std::max<std::ptrdiff_t>(before / 2, 1); chunk > 0; chunk /= 2) {
      for (std::ptrdiff_t end = size(); end >= chunk && size() - chunk >= least; end -= chunk) {
        Json candidate = best_;
        candidate[list].erase(candidate[list].begin() + end - chunk, candidate[list].begin() + end);
        Adopt(std::move(candidate));
      }
    }
    return size() < before;
  }

  void Drop(const Pointer& place) {
    if (!best_.contains(place)) return;
    Json candidate = best_;
    candidate[place.parent_pointer()].erase(place.back());
    Adopt(std::move(candidate));
  }

  void Lower(const Pointer& place) {
    if (!best_.contains(place) || !best_[place].is_number_integer()) return;
    for (int value = 1; best_[place] > value; value *= 2) {
      Json candidate = best_;
      candidate[place] = value;
      Adopt(std::move(candidate));
    }
  }

  /// Moves this step and all later ones forward, to a second after the one before.
  void CloseGap(std::size_t step) {
    const auto time_of = [](const Json& of) {
      return ParseDuration(StringAt(of, {"at"})).value_or(0s);
    };
    Duration previous{};
    for (std::size_t i = 0; i < step; ++i)
      previous = std::max(previous, time_of(best_["steps"][i]));
    const Duration gap = time_of(best_["steps"][step]) - previous - 1s;
    if (gap <= 0s) return;

    Json candidate = best_;
    for (Json& later : candidate["steps"]) {
      if (time_of(later) > previous + gap) later["at"] = FormatDuration(time_of(later) - gap);
    }
    Adopt(std::move(candidate));
  }

  void Simplify() {
    for (const char* list : {"/controller", "/games", "/nodes"}) {
      Drop(Pointer(list));
      DropAmong(Pointer(list), 1);
    }
    for (std::size_t i = 0; i < best_["steps"].size(); ++i) {
      const Pointer step = Pointer("/steps") / i;
      DropAmong(step / "apply", 1);
      for (const char* number : {"/apply/spec/replicas", "/patch/merge/spec/replicas",
                                 "/allocate/times", "/fault/afterWrites"})
        Lower(step / Pointer(number));
      CloseGap(i);
    }
  }

  Json best_;
  const std::function<bool(const Json&)>& fails_;
  int seeds_ = 1;
  int runs_ = 0;
};

}  // namespace

std::string SymptomOf(const RunResult& result) {
  if (result.verdict != Verdict::kFailed) return "";
  if (result.message.starts_with("invariant "))
    return result.message.substr(0, result.message.find(':'));

  constexpr std::size_t kSuffix = 5;
  Strings parts = Split(result.message, '-');
  for (std::string& part : parts) {
    if (std::min(part.find_first_not_of("0123456789abcdef"), part.size()) == kSuffix)
      part.erase(0, kSuffix);
  }
  return Join(parts, "-");
}

Json Shrink(Json draft, const std::function<bool(const Json& draft)>& fails) {
  return Shrinker(std::move(draft), fails).Run();
}

}  // namespace scrim::scenarios
