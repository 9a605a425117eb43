find_package(Threads REQUIRED)
add_custom_target(rigs ALL)

# Builds NAME.so. Other people's programs load it too.
function(add_preload name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
  target_link_libraries(${name} PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(rigs ${name})
endfunction()

foreach(name mad-meter whole-tables)
  add_preload(${name} ${name}.c)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endforeach()
