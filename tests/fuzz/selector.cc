#include "kube/selector.h"

#include "target.h"

void scrim::tests::Fuzz(const std::string& input) {
  const Result<kube::Selector> selector = kube::Selector::Parse(input);
  if (!selector) return;
  const Result<kube::Selector> again = kube::Selector::Parse(selector->ToString());
  const StringMap labels{{"app", "shop"}, {"rank", "3"}};
  Require(again && again->ToString() == selector->ToString() &&
              again->Matches(labels) == selector->Matches(labels),
          "a selector reads back from its text");
}
