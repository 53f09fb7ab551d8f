scrim_library(base
  USES fmt::fmt tl::expected
  PRIVATE PkgConfig::json Boost::headers CLI11::CLI11 OpenSSL::Crypto PkgConfig::libyaml PkgConfig::prometheus
    PkgConfig::xxhash PkgConfig::yaml ${SCRIM_ABSEIL} ${SCRIM_BOOST_URL})
set_source_files_properties(base/url.cc PROPERTIES
  COMPILE_DEFINITIONS $<$<NOT:$<BOOL:${SCRIM_BOOST_URL}>>:SCRIM_COMPILE_BOOST_URL>)
set_source_files_properties(base/url.cc io/kube/kubeconfig.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(base/flags.cc PROPERTIES
  COMPILE_DEFINITIONS SCRIM_VERSION="${PROJECT_VERSION}"
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)

set_source_files_properties(base/json_text.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

scrim_library(kube USES scrim_base)
scrim_library(model USES scrim_kube)
target_include_directories(scrim_model PRIVATE ${PROJECT_BINARY_DIR}/proto)
scrim_library(locality USES scrim_model)
scrim_library(xds USES scrim_base PRIVATE scrim_envoy_proto)
scrim_library(gateway USES scrim_locality scrim_xds PRIVATE scrim_envoy_proto)
scrim_library(sdk USES scrim_model PRIVATE scrim_agones_proto PkgConfig::json)
scrim_library(gameserver USES scrim_locality)
scrim_library(fleet USES scrim_gameserver)
scrim_library(apiserver USES scrim_kube)
scrim_library(allocation USES scrim_model scrim_apiserver)
scrim_library(allocator_service USES scrim_allocation PRIVATE scrim_allocation_proto)
scrim_library(v1alpha1 USES scrim_model scrim_apiserver)
scrim_library(app/process USES scrim_base)
scrim_library(app/allocator USES scrim_app_process scrim_allocator_service)
scrim_library(app/controller USES scrim_app_process scrim_gateway scrim_fleet scrim_allocation scrim_v1alpha1)
scrim_library(app/sidecar USES scrim_app_process scrim_sdk)

scrim_library(io/os USES scrim_base PRIVATE OpenSSL::Crypto Threads::Threads)
scrim_library(io/loop USES scrim_base PRIVATE Boost::headers Threads::Threads)
scrim_library(io/tcp USES scrim_io_loop Boost::headers)
scrim_library(io/http USES scrim_io_loop PRIVATE scrim_io_tcp OpenSSL::SSL)
scrim_library(io/http_client USES scrim_io_loop PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
scrim_library(io/http2 USES scrim_io_loop PRIVATE scrim_io_tcp PkgConfig::nghttp2)
scrim_library(io/shared_port USES scrim_io_loop PRIVATE scrim_io_http scrim_io_http2 scrim_io_tcp)
scrim_library(io/loopback USES scrim_base PRIVATE PkgConfig::httplib)
scrim_library(io/grpc USES scrim_io_loop scrim_xds PRIVATE PkgConfig::grpc)
scrim_library(io/kube
  USES scrim_io_loop scrim_io_os scrim_kube
  PRIVATE Boost::headers PkgConfig::httplib OpenSSL::SSL)

# A cloud product is one file, so the list of them is made here.
file(GLOB products CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/gameserver/products
  gameserver/products/*.cc)
list(TRANSFORM products REPLACE "(.*)\\.cc" "SCRIM_PRODUCT(\\1)\n")
list(JOIN products "" products)
file(CONFIGURE OUTPUT generated/products.inc CONTENT "${products}")
target_include_directories(scrim_gameserver PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
