# What `cmake --install` and the Debian package hold.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})

install(TARGETS scrim scrim-allocator scrim-controller scrim-sidecar scrim-locality)
install(TARGETS sample-game DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/scrim)
install(DIRECTORY examples DESTINATION ${share}/scrim)
install(FILES scenarios/scenario.schema.json DESTINATION ${share}/scrim)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# In the checkout, the chart's CRDs are a link.
install(DIRECTORY docker/chart DESTINATION ${share}/scrim PATTERN crds.yaml EXCLUDE)
install(FILES proto/crds/agones.yaml DESTINATION ${share}/scrim/chart/files RENAME crds.yaml)

foreach(program scrim scrim-allocator scrim-controller scrim-sidecar scrim-locality)
  install(FILES cmd/completions/scrim.bash DESTINATION ${share}/bash-completion/completions
    RENAME ${program})
endforeach()
install(FILES cmd/completions/scrim.fish DESTINATION ${share}/fish/vendor_completions.d)
# Debian's zsh looks in one folder under /usr, and in another under /usr/local.
install(FILES cmd/completions/_scrim DESTINATION ${share}/zsh/vendor-completions)
install(FILES cmd/completions/_scrim DESTINATION ${share}/zsh/site-functions)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Scrim)
install(TARGETS harness EXPORT Scrim INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY scenarios/harness/scrim TYPE INCLUDE)
install(EXPORT Scrim NAMESPACE Scrim:: FILE ScrimTargets.cmake DESTINATION ${package})
install(FILES cmake/ScrimConfig.cmake DESTINATION ${package})
write_basic_package_version_file(ScrimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ScrimConfigVersion.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Scrim project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Control plane for game servers on Kubernetes, and its simulator")
set(CPACK_PACKAGE_DESCRIPTION "An Agones-compatible sidecar and controller, and an xDS gateway.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, tzdata")  # For Webhook and Schedule autoscalers.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgmock-dev, librapidcheck-dev, nlohmann-json3-dev")
set(CPACK_STRIP_FILES ON)
include(CPack)
