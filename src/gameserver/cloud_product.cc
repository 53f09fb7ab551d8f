#include "gameserver/cloud_product.h"

namespace scrim::gameserver {

#define SCRIM_PRODUCT(name)  \
  namespace products::name { \
  ProductListing Describe(); \
  }
#include "products.inc"
#undef SCRIM_PRODUCT

void CloudProduct::SetEviction(model::Eviction eviction, Json& pod) const {
  Json& metadata = pod["metadata"];
  metadata["annotations"].emplace(model::kSafeToEvictAnnotation,
                                  eviction == model::Eviction::kAlways ? "true" : "false");
  metadata["labels"].emplace(model::kSafeToEvictLabel,
                             eviction == model::Eviction::kNever ? "false" : "true");
}

const std::vector<ProductListing>& AllProducts() {
  static const std::vector<ProductListing> kProducts{
#define SCRIM_PRODUCT(name) products::name::Describe(),
#include "products.inc"
#undef SCRIM_PRODUCT
  };
  return kProducts;
}

Result<const ProductListing*> FindProduct(const std::string& name) {
  Strings known{kDetectProduct};
  for (const ProductListing& listing : AllProducts()) {
    if (listing.name == name) return &listing;
    known.push_back(listing.name);
  }
  return Fail("unknown cloud product: {}{}", Quote(name), Suggest(name, known));
}

}  // namespace scrim::gameserver
