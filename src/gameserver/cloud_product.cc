#include "gameserver/cloud_product.h"

namespace scrim::gameserver {

#define SCRIM_PRODUCT(name)       \
  namespace products::name {      \
  ProductRegistration Describe(); \
  }
#include "products.inc"
#undef SCRIM_PRODUCT

void CloudProduct::SetEviction(model::Eviction eviction, Json& pod) const {
  Json& metadata = pod["metadata"];
  metadata["annotations"].SetIfMissing(model::kSafeToEvictAnnotation,
                                       eviction == model::Eviction::kAlways ? "true" : "false");
  metadata["labels"].SetIfMissing(model::kSafeToEvictLabel,
                                  eviction == model::Eviction::kNever ? "false" : "true");
}

const std::vector<ProductRegistration>& AllProducts() {
  static const std::vector<ProductRegistration> kProducts{
#define SCRIM_PRODUCT(name) products::name::Describe(),
#include "products.inc"
#undef SCRIM_PRODUCT
  };
  return kProducts;
}

Result<const ProductRegistration*> FindProduct(const std::string& name) {
  Strings known{kDetectProduct};
  for (const ProductRegistration& registration : AllProducts()) {
    if (registration.name == name) return &registration;
    known.push_back(registration.name);
  }
  return Fail("unknown cloud product: {}{}", Quote(name), Suggest(name, known));
}

}  // namespace scrim::gameserver
