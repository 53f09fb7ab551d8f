#include "base/json.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace scrim::inline base {
namespace {

using Member = Json::Members::value_type;

/// Up to this size, a search that compares lengths first is quicker than a binary one.
constexpr std::size_t kSmallMap = 24;

/// Most keys have 4 to 16 bytes, which two overlapping words cover without a call of memcmp.
template <typename Word>
bool HaveSameEnds(const char* a, const char* b, std::size_t size) {
  const std::size_t last = size - sizeof(Word);
  return std::memcmp(a, b, sizeof(Word)) == 0 && std::memcmp(a + last, b + last, sizeof(Word)) == 0;
}

[[gnu::always_inline]] inline bool IsKey(const std::string& name, std::string_view key) {
  const std::size_t size = key.size();
  if (name.size() != size) return false;
  if (size < 4 || size > 16) return name == key;
  return size < 8 ? HaveSameEnds<std::uint32_t>(name.data(), key.data(), size)
                  : HaveSameEnds<std::uint64_t>(name.data(), key.data(), size);
}

auto LowerBound(auto& members, std::string_view key) {
  return std::ranges::lower_bound(members, key, std::less(), &Member::first);
}

}  // namespace

struct Json::Attachment {
  const void* tag;
  std::shared_ptr<const void> value;
  Attachment* next;
};

Json::Json(std::string text)
    : type_(Type::kString), payload_{.node = new NodeOf<std::string>(std::move(text))} {}

Json::Json(Elements elements)
    : type_(Type::kList), payload_{.node = new NodeOf<Elements>(std::move(elements))} {}

Json::Json(Members members) : type_(Type::kMap) {
  if (std::ranges::adjacent_find(members, std::greater_equal(), &Member::first) != members.end()) {
    std::ranges::stable_sort(members, std::less(), &Member::first);
    const auto same_key = [](const Member& a, const Member& b) { return a.first == b.first; };
    members.erase(members.begin(), std::unique(members.rbegin(), members.rend(), same_key).base());
  }
  payload_.node = new NodeOf<Members>(std::move(members));
}

Json::Json(std::initializer_list<Literal> items) {
  if (!std::ranges::all_of(items, &Literal::IsMember)) {
    *this = array(items);
    return;
  }
  // Sorting these is cheaper than moving the members.
  std::vector<std::pair<std::string_view, const Literal*>> sorted;
  sorted.reserve(items.size());
  for (const Literal& item : items) {
    const Literal& key = item.items_.begin()[0];
    sorted.emplace_back(key.text_ != nullptr ? std::string_view(key.text_) : key.value_.text(),
                        &item.items_.begin()[1]);
  }
  std::ranges::sort(sorted);
  Members members;
  members.reserve(items.size());
  for (const auto& [key, value] : sorted) members.emplace_back(key, value->Take());
  *this = std::move(members);
}

Json Json::array(std::initializer_list<Literal> items) {
  Elements elements;
  elements.reserve(items.size());
  for (const Literal& item : items) elements.push_back(item.Take());
  return elements;
}

bool Json::Literal::IsMember() const {
  return items_.size() == 2 &&
         (items_.begin()->text_ != nullptr || items_.begin()->value_.is_string());
}

Json Json::Literal::Take() const {
  if (text_ != nullptr) return text_;
  return items_.size() > 0 ? Json(items_) : std::move(value_);
}

void Json::Release() noexcept {
  std::atomic<std::uint32_t>& references = payload_.node->references;
  if (references.load(std::memory_order_acquire) > 1 &&
      references.fetch_sub(1, std::memory_order_acq_rel) > 1)
    return;
  DropAttachments();
  if (is_string()) return delete static_cast<NodeOf<std::string>*>(payload_.node);
  if (is_array()) return delete static_cast<NodeOf<Elements>*>(payload_.node);
  delete static_cast<NodeOf<Members>*>(payload_.node);
}

template <typename Content>
Content& Json::Unshare() {
  if (payload_.node->references.load(std::memory_order_acquire) == 1) {
    DropAttachments();
  } else {
    Json copy;
    copy.payload_.node = new NodeOf<Content>(content<Content>());
    copy.type_ = type_;
    *this = std::move(copy);
  }
  return content<Content>();
}

const std::shared_ptr<const void>* Json::FindAttachment(const void* tag) const {
  if (!is_structured()) return nullptr;
  const Attachment* attachment = payload_.node->attachments.load(std::memory_order_acquire);
  while (attachment != nullptr && attachment->tag != tag) attachment = attachment->next;
  return attachment != nullptr ? &attachment->value : nullptr;
}

void Json::Attach(const void* tag, std::shared_ptr<const void> attachment) const {
  if (!is_structured()) return;
  std::atomic<Attachment*>& first = payload_.node->attachments;
  auto* added = new Attachment{tag, std::move(attachment), first.load()};
  while (!first.compare_exchange_weak(added->next, added)) {
  }
}

// Only the sole owner calls this, so no other thread can be reading the attachments.
void Json::DropAttachments() {
  const Attachment* next = payload_.node->attachments.load(std::memory_order_relaxed);
  payload_.node->attachments.store(nullptr, std::memory_order_relaxed);
  while (next != nullptr) delete std::exchange(next, next->next);
}

const char* Json::type_name() const {
  constexpr std::array kNames{"null",   "boolean", "number", "number",
                              "number", "object",  "array",  "string"};
  return kNames[static_cast<std::size_t>(type_)];
}

void Json::Require(bool fits, const char* wanted) const {
  if (!fits) throw TypeError(fmt::format("expected {}, not this {}", wanted, type_name()));
}

std::size_t Json::size() const {
  if (is_structured()) return elements().size() + members().size();
  return is_null() ? 0 : 1;
}

const Json* Json::find(std::string_view key) const {
  if (!is_object()) return nullptr;
  const Members& all = content<Members>();
  if (all.size() > kSmallMap) {
    const auto found = LowerBound(all, key);
    return found != all.end() && found->first == key ? &found->second : nullptr;
  }
  for (const auto& [name, value] : all) {
    if (IsKey(name, key)) return &value;
  }
  return nullptr;
}

const Json& Json::operator[](std::size_t index) const {
  return index < elements().size() ? elements()[index] : kNullJson;
}

Json::Elements& Json::mutable_list() {
  if (is_null()) *this = Elements();
  Require(is_array(), "a list");
  return Unshare<Elements>();
}

Json::Members& Json::mutable_map() {
  if (is_null()) *this = Members();
  Require(is_object(), "a map");
  return Unshare<Members>();
}

Json& Json::operator[](std::string_view key) {
  Members& all = mutable_map();
  if (const Json* member = find(key)) return const_cast<Json&>(*member);
  if (all.size() == all.capacity()) all.reserve(all.size() * 3 / 2 + 4);
  return all.emplace(LowerBound(all, key), key, Json())->second;
}

Json& Json::operator[](std::size_t index) {
  Elements& all = mutable_list();
  if (index >= all.size()) all.resize(index + 1);
  return all[index];
}

void Json::Set(std::string_view key, Json value) {
  const Json* member = find(key);
  if (member == nullptr || *member != value) (*this)[key] = std::move(value);
}

void Json::Merge(const Json& patch) {
  if (!patch.is_object()) {
    *this = patch;
    return;
  }
  if (!is_object()) *this = object();
  Members added;  // Inserting them one by one would take quadratic time.
  bool removes = false;
  for (const auto& [key, value] : patch.members()) {
    const Json* old = find(key);
    if (value.is_null()) {
      removes |= old != nullptr;
    } else if (old == nullptr) {
      added.emplace_back(key, Json()).second.Merge(value);
    } else {
      Json merged = *old;
      merged.Merge(value);
      Set(key, std::move(merged));
    }
  }
  if (removes) {
    std::erase_if(mutable_map(), [&patch](const Member& member) {
      return patch.contains(member.first) && patch[member.first].is_null();
    });
  }
  if (added.empty()) return;
  Members& all = mutable_map();
  const auto first_added =
      all.insert(all.end(), std::move_iterator(added.begin()), std::move_iterator(added.end()));
  std::ranges::inplace_merge(all, first_added, std::less(), &Member::first);
}

void Json::erase(std::string_view key) {
  if (!contains(key)) return;
  Members& all = mutable_map();
  all.erase(LowerBound(all, key));
}

bool Json::Equals(const Json& other) const {
  if (type_ == Type::kInt && other.type_ == Type::kInt)
    return payload_.integer == other.payload_.integer;
  if (type_ != other.type_) return is_number() && other.is_number() && std::is_eq(Compare(other));
  if (is_string()) return text() == other.text();
  if (is_array()) return elements() == other.elements();
  if (!is_object()) return is_null() || std::is_eq(Compare(other));
  return std::ranges::equal(members(), other.members(), [](const Member& a, const Member& b) {
    return a.second == b.second && IsKey(a.first, b.first);
  });
}

std::partial_ordering Json::Compare(const Json& other) const {
  if (is_number() && other.is_number()) {
    if (type_ == Type::kInt && other.type_ == Type::kInt)
      return payload_.integer <=> other.payload_.integer;
    return number<long double>() <=> other.number<long double>();
  }
  if (type_ != other.type_ || is_null()) return type_ <=> other.type_;
  if (is_string()) return text() <=> other.text();
  if (is_array()) return elements() <=> other.elements();
  if (is_object()) return members() <=> other.members();
  return payload_.integer <=> other.payload_.integer;
}

[[gnu::flatten]] const Json& At(const Json& json, std::initializer_list<std::string_view> keys) {
  const Json* value = &json;
  for (const std::string_view key : keys) value = &(*value)[key];
  return *value;
}

}  // namespace scrim::inline base
