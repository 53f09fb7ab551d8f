#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "draw.h"
#include "tests/support/sidecar_fixture.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// Plays a game, and keeps a simple model of the changes that the sidecar has acknowledged. Another
/// writer adds to `shared` and `guests`, as allocations do, so a lost or repeated change shows.
class ModelledGame : SidecarFixture {
 public:
  explicit ModelledGame(std::uint64_t seed) : SidecarFixture(seed) {
    PatchStored(R"(status: {counters: {shared: {count: 5000, capacity: 100000}},
                       lists: {guests: {capacity: 1000}, own: {capacity: 3}}})");
    Start();
    overwrites_ =
        server.store().OnChange([this](const fakes::StoreChange& change) { CheckWrite(change); });
  }

  void Step() {
    using Action = void (ModelledGame::*)();
    const auto action = OneOf<Action>({&ModelledGame::AddToShared, &ModelledGame::AddToShared,
                                       &ModelledGame::SetRooms, &ModelledGame::ToggleGuest,
                                       &ModelledGame::EditOwnList, &ModelledGame::SetLabel,
                                       &ModelledGame::AskReady, &ModelledGame::WriteAsAllocator,
                                       &ModelledGame::InjectFault, &ModelledGame::Crash});
    (this->*action)();
    runtime.RunFor(1ms * OneOf<int>({0, 0, 5, 20, 250, 490, 510, 3000}));
  }

  void EndAndCheck() {
    Call("POST /shutdown");
    sidecar_process->Terminate();
    runtime.RunFor(1ms * RandomBelow(3000));
    faults.down = 0;
    faults.losing_replies = 0;
    faults.changed.Emit();  // A stalled watch stays stalled.
    runtime.RunFor(30s);
    RC_ASSERT(ExitStatus() == "exited");
    RC_ASSERT(!overwritten_);
    const model::GameServer stored = Must(Decode(Stored(), model::ReadGameServer));
    const Strings& guests = stored.status.lists.at("guests").values;
    RC_ASSERT(NameOf(stored.status.state) == "Shutdown");
    RC_ASSERT(stored.labels == labels_);
    RC_ASSERT(stored.status.counters.at("shared").count == shared_);
    RC_ASSERT(stored.status.counters.at("rooms").count == rooms_.count);
    RC_ASSERT(stored.status.counters.at("rooms").capacity == rooms_.capacity);
    RC_ASSERT(std::set(guests.begin(), guests.end()) == guests_);
    RC_ASSERT(stored.status.lists.at("own").values == own_.values);
    RC_ASSERT(stored.status.lists.at("own").capacity == own_.capacity);
  }

 private:
  bool Accepted(const std::string& line, const Json& body) {
    return Call(line, Dump(body)).status == 200;
  }

  void AddToShared() {
    const int difference = RandomBelow(11) - 5;
    RC_ASSERT(Accepted("PATCH /v1beta1/counters/shared", {{"countDiff", difference}}));
    shared_ += difference;
  }

  void SetRooms() {
    const std::string key = OneOf<std::string>({"capacity", "count"});
    const int value = RandomBelow(8);
    const bool fits = key == "capacity" || value <= rooms_.capacity;
    RC_ASSERT(Accepted("PATCH /v1beta1/counters/rooms", {{key, value}}) == fits);
    if (key == "capacity") rooms_.capacity = value;
    if (key == "count" && fits) rooms_.count = value;
    rooms_.count = std::min(rooms_.count, rooms_.capacity);
  }

  void ToggleGuest() {
    const std::string guest = OneOf<std::string>({"ann", "bo", "cy"});
    const bool leaves = guests_.erase(guest) > 0;
    if (!leaves) guests_.insert(guest);
    RC_ASSERT(
        Accepted(std::string("POST /v1beta1/lists/guests:") + (leaves ? "removeValue" : "addValue"),
                 {{"value", guest}}));
  }

  void EditOwnList() {
    const std::string value = OneOf<std::string>({"a", "b", "c", "d"});
    const int choice = RandomBelow(4);
    if (choice == 0) {
      own_.capacity = RandomBelow(5);
      RC_ASSERT(Accepted("PATCH /v1beta1/lists/own", {{"capacity", own_.capacity}}));
    } else if (choice == 1) {
      own_.values = {value, "e"};
      RC_ASSERT(Accepted("PATCH /v1beta1/lists/own", {{"values", own_.values}}));
    } else if (std::erase(own_.values, value) > 0) {
      RC_ASSERT(Accepted("POST /v1beta1/lists/own:removeValue", {{"value", value}}));
    } else {
      const bool fits = std::ssize(own_.values) < own_.capacity;
      RC_ASSERT(Accepted("POST /v1beta1/lists/own:addValue", {{"value", value}}) == fits);
      own_.values.push_back(value);
    }
    own_.values.resize(std::min<std::size_t>(own_.values.size(), own_.capacity));
    RC_ASSERT(Call("GET /v1beta1/lists/own").body["values"] == Json(own_.values));
  }

  void SetLabel() {
    const std::string key = OneOf<std::string>({"a", "b", "not/valid"});
    const std::string value = std::to_string(RandomBelow(3));
    if (Accepted("PUT /metadata/label", {{"key", key}, {"value", value}}))
      labels_["agones.dev/sdk-" + key] = value;
  }

  void AskReady() {
    allocations_seen_at_ready_.insert(
        StringAt(Call("GET /gameserver").body,
                 {"object_meta", "annotations", model::kLastAllocatedAnnotation}));
    Call("POST /ready");
  }

  void WriteAsAllocator() {
    Json status = Stored()["status"];
    const std::string guest = "outsider-" + std::to_string(server.store().revision());
    status["lists"]["guests"]["values"].push_back(guest);
    status["counters"]["shared"]["count"] = status["counters"]["shared"]["count"].number<int>() + 7;
    PatchStored(Dump({{"status", status}}));
    guests_.insert(guest);
    shared_ += 7;
    if (RandomBelow(2) == 0) AllocateElsewhere();
  }

  // A restarted sidecar serves only after it has listed its server.
  void Crash() {
    if (faults.down == 0) Start();
  }

  void InjectFault() {
    const int choice = RandomBelow(5);
    if (choice == 0) SetFault(faults.down, RandomBelow(2));
    if (choice == 1) SetFault(faults.losing_replies, RandomBelow(2));
    if (choice == 2) SetFault(faults.stalled[model::kGameServers.Name()], RandomBelow(2));
    if (choice == 3) faults.drop_watches.Emit();
    if (choice == 4) server.store().Compact();
  }

  /// A Ready may end only an allocation that the game could see when it asked.
  void CheckWrite(const fakes::StoreChange& change) {
    if (!change.Is(model::kGameServers)) return;
    const std::string& allocation =
        StringAt(change.before, {"metadata", "annotations", model::kLastAllocatedAnnotation});
    overwritten_ |= StringAt(change.before, {"status", "state"}) == "Allocated" &&
                    StringAt(change.after, {"status", "state"}) == "RequestReady" &&
                    !allocations_seen_at_ready_.contains(allocation);
  }

  StringMap labels_;
  std::int64_t shared_ = 5000;
  model::CounterState rooms_{1, 10};
  std::set<std::string> guests_{"ann"};
  model::ListState own_{3};
  std::set<std::string> allocations_seen_at_ready_;
  bool overwritten_ = false;
  Handle overwrites_;
};

RC_GTEST_PROP(Sidecar, EveryAcknowledgedChangeIsStoredExactlyOnce, ()) {
  ModelledGame game(RandomBelow(1 << 30));
  for (int steps = RandomBelow(150); steps > 0; --steps) game.Step();
  game.EndAndCheck();
}

}  // namespace
}  // namespace scrim::tests
