#include "gameserver/cloud_product.h"

namespace scrim::gameserver::products::generic {

ProductRegistration Describe() {
  static const CloudProduct kProduct;
  return {kGenericProduct, {}, &kProduct};
}

}  // namespace scrim::gameserver::products::generic
