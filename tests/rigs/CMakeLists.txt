find_package(Threads REQUIRED)
add_custom_target(rigs ALL)

# Builds NAME.so. Other people's programs load it too.
function(add_preload name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
  target_link_libraries(${name} PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(rigs ${name})
endfunction()

foreach(name mad-meter sa-record vendor-port whole-tables)
  add_preload(${name} ${name}.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()

file(GLOB image_umad_sources CONFIGURE_DEPENDS image-umad/*.c ../support/scenarios/*.c)
add_preload(image-umad ${image_umad_sources})
target_include_directories(image-umad PRIVATE ..)
target_link_libraries(image-umad core)

add_executable(vendor-rows vendor-rows.c)
target_link_libraries(vendor-rows core)
add_dependencies(rigs vendor-rows)

add_executable(sick-day sick-day.c)
target_link_libraries(sick-day core)
add_dependencies(rigs sick-day)

add_preload(grh-verbs grh-verbs.c)
target_include_directories(grh-verbs PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(grh-verbs PROPERTIES OUTPUT_NAME libibverbs SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY grh-verbs)

add_preload(verbs-stand-in verbs-stand-in.c)
target_compile_options(verbs-stand-in PRIVATE -fno-sanitize=all)
target_link_options(verbs-stand-in PRIVATE -fno-sanitize=all LINKER:-soname,libibverbs.so.1
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/verbs-stand-in.map)

# These run in a guest, or in a program with a C library of its own, so they do without sanitizers.
file(GLOB netlink_image_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/source/netlink/*.c
     ${PROJECT_SOURCE_DIR}/src/fields/nldev*.c)
list(FILTER netlink_image_sources EXCLUDE REGEX "/live\\.c$")
add_preload(netlink-stand-in netlink-stand-in.c ${netlink_image_sources} ${PROJECT_SOURCE_DIR}/src/base/memory.c
            ${PROJECT_SOURCE_DIR}/src/fields/field.c)
set_target_properties(netlink-stand-in PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(netlink-stand-in PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/third_party)
add_preload(netlink-killer netlink-killer.c)
add_executable(hold-qps hold-qps.c)
target_link_libraries(hold-qps ibverbs rdmacm Threads::Threads)
add_executable(simhca-bridge simhca/bridge.c)
add_dependencies(rigs hold-qps simhca-bridge)
foreach(name netlink-stand-in netlink-killer hold-qps simhca-bridge)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()
