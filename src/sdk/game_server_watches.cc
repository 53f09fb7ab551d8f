#include "sdk/game_server_watches.h"

namespace scrim::sdk {

class GameServerWatches::WatchStream final : public MessageStream {
 public:
  WatchStream(GameServerWatches& owner, Encoding encoding)
      : owner_(owner),
        encoding_(encoding),
        cursor_(owner.cursors_.insert(owner.first_sequence_ + owner.history_.size() - 1)),
        subscription_(owner.version_added_.Subscribe([this] { NotifyReadable(); })) {}

  ~WatchStream() override { owner_.cursors_.erase(cursor_); }

  std::optional<std::string> Next() override {
    const std::uint64_t sequence = std::max(*cursor_, owner_.first_sequence_);
    if (sequence == owner_.first_sequence_ + owner_.history_.size()) return std::nullopt;
    owner_.cursors_.erase(cursor_);
    cursor_ = owner_.cursors_.insert(sequence + 1);
    const std::string& server =
        owner_.history_[sequence - owner_.first_sequence_].Encoded(encoding_);
    return encoding_.format == WireFormat::kJson ? R"({"result":)" + server + "}" : server;
  }

 private:
  GameServerWatches& owner_;
  Encoding encoding_;
  std::multiset<std::uint64_t>::iterator cursor_;
  Handle subscription_;
};

GameServerWatches::GameServerWatches(GameServerStore& store, const model::FeatureGates& gates)
    : store_(store), gates_(gates), changes_(store.OnChange([this] { OnChange(); })) {}

const EncodedGameServer& GameServerWatches::Current() {
  if (history_.empty()) history_bytes_ = history_.emplace_back(store_.stored(), gates_).size();
  return history_.back();
}

rpc::StatusOr<std::shared_ptr<MessageStream>> GameServerWatches::Open(Encoding encoding) {
  if (cursors_.size() == kMaxWatches)
    return rpc::Refuse(rpc::Code::kResourceExhausted, "{} watches are open already", kMaxWatches);
  Current();
  return std::make_shared<WatchStream>(*this, encoding);
}

void GameServerWatches::OnChange() {
  if (cursors_.empty()) return history_.clear();
  history_bytes_ += history_.emplace_back(store_.stored(), gates_).size();
  TrimHistory();
  version_added_.Emit();
}

void GameServerWatches::TrimHistory() {
  while (history_.size() > 1 &&
         (first_sequence_ < *cursors_.begin() || history_bytes_ > kMaxHistoryBytes)) {
    history_bytes_ -= history_.front().size();
    history_.pop_front();
    ++first_sequence_;
  }
}

}  // namespace scrim::sdk
