find_package(Threads REQUIRED)
add_custom_target(rigs ALL)

# Builds NAME.so. Other people's programs load it too.
function(add_preload name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
  target_link_libraries(${name} PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(rigs ${name})
endfunction()

foreach(name mad-meter sa-record whole-tables)
  add_preload(${name} ${name}.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()

file(GLOB image_umad_sources CONFIGURE_DEPENDS image-umad/*.c ../support/scenarios/*.c)
add_preload(image-umad ${image_umad_sources})
target_include_directories(image-umad PRIVATE ..)
target_link_libraries(image-umad core)

add_preload(grh-verbs grh-verbs.c)
target_include_directories(grh-verbs PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(grh-verbs PROPERTIES OUTPUT_NAME libibverbs SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY grh-verbs)

add_preload(verbs-stand-in verbs-stand-in.c)
target_compile_options(verbs-stand-in PRIVATE -fno-sanitize=all)
target_link_options(verbs-stand-in PRIVATE -fno-sanitize=all LINKER:-soname,libibverbs.so.1
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/verbs-stand-in.map)

add_executable(hold-qps hold-qps.c)
target_link_libraries(hold-qps ibverbs)
add_dependencies(rigs hold-qps)
