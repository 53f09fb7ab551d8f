#include "gameserver/cloud_product.h"

namespace scrim::gameserver::products::generic {

ProductListing Describe() {
  static const CloudProduct kProduct;
  return {kGenericProduct, {}, &kProduct};
}

}  // namespace scrim::gameserver::products::generic
