#include "sdk/watches.h"

namespace scrim::sdk {

class Watches::Watch final : public Feed {
 public:
  Watch(Watches& owner, Encoding encoding)
      : owner_(owner),
        encoding_(encoding),
        cursor_(owner.cursors_.insert(owner.first_ + owner.history_.size() - 1)),
        growth_(owner.grown_.Subscribe([this] { Announce(); })) {}

  ~Watch() override { owner_.cursors_.erase(cursor_); }

  std::optional<std::string> Next() override {
    const std::uint64_t number = std::max(*cursor_, owner_.first_);
    if (number == owner_.first_ + owner_.history_.size()) return std::nullopt;
    owner_.cursors_.erase(cursor_);
    cursor_ = owner_.cursors_.insert(number + 1);
    const std::string& server = owner_.history_[number - owner_.first_].As(encoding_);
    return encoding_.format == Format::kJson ? R"({"result":)" + server + "}" : server;
  }

 private:
  Watches& owner_;
  Encoding encoding_;
  std::multiset<std::uint64_t>::iterator cursor_;
  Handle growth_;
};

Watches::Watches(Record& record, const model::FeatureGates& gates)
    : record_(record), gates_(gates), changes_(record.OnChange([this] { OnChange(); })) {}

const Snapshot& Watches::Current() {
  if (history_.empty()) bytes_ = history_.emplace_back(record_.stored(), gates_).size();
  return history_.back();
}

rpc::Outcome<std::shared_ptr<Feed>> Watches::Open(Encoding encoding) {
  if (cursors_.size() == kMaxWatches)
    return rpc::Refuse(rpc::Code::kResourceExhausted, "{} watches are open already", kMaxWatches);
  Current();
  return std::make_shared<Watch>(*this, encoding);
}

void Watches::OnChange() {
  if (cursors_.empty()) return history_.clear();
  bytes_ += history_.emplace_back(record_.stored(), gates_).size();
  Trim();
  grown_.Emit();
}

void Watches::Trim() {
  while (history_.size() > 1 && (first_ < *cursors_.begin() || bytes_ > kMaxHistoryBytes)) {
    bytes_ -= history_.front().size();
    history_.pop_front();
    ++first_;
  }
}

}  // namespace scrim::sdk
