#include "kube/patch.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace scrim::kube {
namespace {

// Without these limits, a small patch could make an object of any size or depth.
constexpr std::size_t kMaxOperations = 10'000;
constexpr int kMaxPathLength = 64;
constexpr std::size_t kMaxCopiedBytes = 3 << 20;

/// The keys and indexes of a JSON pointer that is empty or starts with a slash.
Strings StepsOf(std::string_view pointer) {
  Strings steps = pointer.empty() ? Strings() : Split(pointer.substr(1), '/');
  if (pointer.find('~') == std::string_view::npos) return steps;
  for (std::string& step : steps) {
    ReplaceAll(step, "~1", "/");
    ReplaceAll(step, "~0", "~");
  }
  return steps;
}

/// Nothing unless `step` spells an index below `size`, without a sign or a leading zero.
std::optional<std::size_t> IndexBelow(std::size_t size, const std::string& step) {
  const auto index = static_cast<std::size_t>(ParseInt(step).value_or(-1));
  return index < size && std::to_string(index) == step ? std::optional(index) : std::nullopt;
}

const Json* FindAt(const Json& root, std::span<const std::string> steps) {
  if (steps.empty()) return &root;
  const Json* child = root.find(steps[0]);
  const auto index = root.is_array() ? IndexBelow(root.size(), steps[0]) : std::nullopt;
  if (index) child = &root[*index];
  return child != nullptr ? FindAt(*child, steps.subspan(1)) : nullptr;
}

/// The steps must lead to a value.
Json& EditAt(Json& root, std::span<const std::string> steps) {
  if (steps.empty()) return root;
  return EditAt(root.is_array() ? root[std::stoul(steps[0])] : root[steps[0]], steps.subspan(1));
}

/// False if the steps lead to no place in a list or map.
bool AddAt(Json& root, std::span<const std::string> steps, Json value) {
  if (steps.empty()) {
    root = std::move(value);
    return true;
  }
  const auto parent_steps = steps.first(steps.size() - 1);
  if (FindAt(root, parent_steps) == nullptr) return false;
  Json& parent = EditAt(root, parent_steps);
  if (parent.is_object()) {
    parent[steps.back()] = std::move(value);
    return true;
  }
  const auto index =
      steps.back() == "-" ? parent.size() : IndexBelow(parent.size() + 1, steps.back());
  if (!parent.is_array() || !index) return false;
  Json::Elements& list = parent.mutable_list();
  list.insert(list.begin() + static_cast<std::ptrdiff_t>(*index), std::move(value));
  return true;
}

/// False if the steps lead to no entry of a list or map.
bool RemoveAt(Json& root, std::span<const std::string> steps) {
  if (steps.empty() || FindAt(root, steps) == nullptr) return false;
  Json& parent = EditAt(root, steps.first(steps.size() - 1));
  parent.erase(steps.back());
  if (parent.is_array()) {
    Json::Elements& list = parent.mutable_list();
    list.erase(list.begin() + std::stol(steps.back()));
  }
  return true;
}

Result<Strings> ReadPointer(const Json& operation, const char* key) {
  const std::string& pointer = operation[key].text();
  if (!operation[key].is_string() || (!pointer.empty() && pointer[0] != '/'))
    return Fail("an operation needs {}, a path that starts with a slash", Quote(key));
  if (std::ranges::count(pointer, '/') > kMaxPathLength)
    return Fail("a path has more than {} parts", kMaxPathLength);
  return StepsOf(pointer);
}

/// The value that an operation adds, writes or compares. For a `move`, removes it from its place.
Result<Json> TakeOperand(Json& object, const Json& operation, std::size_t& copied_bytes) {
  const std::string& op = operation["op"].text();
  if (op == "add" || op == "replace" || op == "test") {
    if (!operation.contains("value")) return Fail("{} needs a value", op);
    return operation["value"];
  }
  if (op != "move" && op != "copy") return Fail("{} is not an operation", Quote(op));
  ASSIGN_OR_RETURN(const Strings from, ReadPointer(operation, "from"));
  const Json* source = FindAt(object, from);
  if (source == nullptr) return Fail("there is no {}", Quote(operation["from"].text()));
  Json value = *source;
  const std::string text = Dump(value);
  copied_bytes += text.size();
  if (copied_bytes > kMaxCopiedBytes || !ParseJson(text))
    return Fail("it copies more than 3 MiB, or nests too deeply");
  if (op == "move" && !RemoveAt(object, from)) return Fail("the whole object cannot be moved");
  return value;
}

Result<void> ApplyOperation(Json& object, const Json& operation, std::size_t& copied_bytes) {
  const std::string& op = operation["op"].text();
  ASSIGN_OR_RETURN(const Strings path, ReadPointer(operation, "path"));
  const auto missing = [&] { return Fail("there is no {}", Quote(operation["path"].text())); };
  if (op == "remove") return RemoveAt(object, path) ? Result<void>() : missing();
  ASSIGN_OR_RETURN(Json value, TakeOperand(object, operation, copied_bytes));
  const Json* parent =
      path.empty() ? nullptr : FindAt(object, std::span(path).first(path.size() - 1));
  if (parent != nullptr && !parent->is_structured())
    return Fail("{} is inside a plain value", Quote(operation["path"].text()));
  if (op != "replace" && op != "test")
    return AddAt(object, path, std::move(value)) ? Result<void>() : missing();
  const Json* old = FindAt(object, path);
  if (old == nullptr) return missing();
  if (*old == value) return {};
  if (op == "test") return Fail("the test of {} fails", Quote(operation["path"].text()));
  EditAt(object, path) = std::move(value);
  return {};
}

void AppendDifferences(const Json& before, const Json& after, const std::string& path,
                       Json& patch) {
  if (before == after) return;
  const auto below = [&path](std::string step) {
    ReplaceAll(step, "~", "~0");
    ReplaceAll(step, "/", "~1");
    return path + "/" + step;
  };
  if (before.type() != after.type() || !before.is_structured())
    return patch.push_back({{"op", "replace"}, {"path", path}, {"value", after}});
  const std::size_t common = std::min(before.elements().size(), after.elements().size());
  for (std::size_t i = 0; i < common; ++i)
    AppendDifferences(before[i], after[i], below(std::to_string(i)), patch);
  for (std::size_t i = before.elements().size(); i > common; --i)
    patch.push_back({{"op", "remove"}, {"path", below(std::to_string(i - 1))}});
  for (std::size_t i = common; i < after.elements().size(); ++i)
    patch.push_back({{"op", "add"}, {"path", below("-")}, {"value", after[i]}});
  for (const auto& [key, value] : before.members()) {
    if (!after.contains(key)) patch.push_back({{"op", "remove"}, {"path", below(key)}});
    if (after.contains(key)) AppendDifferences(value, after[key], below(key), patch);
  }
  for (const auto& [key, value] : after.members()) {
    if (!before.contains(key))
      patch.push_back({{"op", "add"}, {"path", below(key)}, {"value", value}});
  }
}

}  // namespace

const Json& AtPointer(const Json& object, std::string_view pointer) {
  const Json* value = FindAt(object, StepsOf(pointer));
  return value != nullptr ? *value : kNullJson;
}

Json ApplyMergePatch(Json object, const Json& patch) {
  object.Merge(patch);
  return object;
}

Result<Json> ApplyJsonPatch(Json object, const Json& patch) {
  if (!patch.is_array() || patch.size() > kMaxOperations)
    return Fail("a JSON patch is a list of at most {} operations", kMaxOperations);
  std::size_t copied_bytes = 0;
  for (const Json& operation : patch.elements()) {
    if (const Result<void> applied = ApplyOperation(object, operation, copied_bytes); !applied)
      return Fail("the JSON patch does not apply: {}", applied.error().message);
  }
  return object;
}

Json JsonPatchBetween(const Json& before, const Json& after) {
  Json patch = Json::array();
  AppendDifferences(before, after, "", patch);
  return patch;
}

Json ThreeWayPatch(const Json& last_applied, const Json& wanted) {
  if (!last_applied.is_object() || !wanted.is_object()) return wanted;
  Json::Members changed;
  // A key that `wanted` leaves out becomes null, which removes it.
  for (const auto& [key, value] : last_applied.members()) {
    Json inner = ThreeWayPatch(value, wanted[key]);
    if (!wanted.contains(key) || inner != wanted[key]) changed.emplace_back(key, std::move(inner));
  }
  if (changed.empty()) return wanted;
  changed.insert(changed.begin(), wanted.members().begin(), wanted.members().end());
  return changed;
}

Json MergePatchBetween(const Json& before, const Json& after) {
  if (!before.is_object() || !after.is_object()) return after;
  Json::Members patch;
  for (const auto& [key, value] : before.members()) {
    if (!after.contains(key) && !value.is_null()) patch.emplace_back(key, nullptr);
  }
  for (const auto& [key, value] : after.members()) {
    if (before[key] != value) patch.emplace_back(key, MergePatchBetween(before[key], value));
  }
  return patch;
}

}  // namespace scrim::kube
