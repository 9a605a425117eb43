pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(PYTHON python3)

add_subdirectory(fuzz)
add_subdirectory(rigs)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} core PkgConfig::CMOCKA)
  add_test(NAME unit/${name} COMMAND ${name})
endforeach()

file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/test_*.py)
foreach(source ${e2e_tests})
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME e2e/${name} COMMAND ${PYTHON} -m unittest ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  # They take longest, so they start first.
  set_tests_properties(e2e/${name} PROPERTIES ENVIRONMENT RDMASCOPE_BUILD=${PROJECT_BINARY_DIR} COST 10 TIMEOUT 600)
endforeach()

# OpenSM's headers include each other from the folder that holds them.
find_path(OPENSM_HEADERS iba/ib_types.h PATH_SUFFIXES infiniband)
target_include_directories(test_sa_rows SYSTEM PRIVATE ${OPENSM_HEADERS})

# libibmad is an oracle for the rows, and no part of the product.
pkg_check_modules(IBMAD REQUIRED IMPORTED_TARGET libibmad)
target_link_libraries(test_fields PkgConfig::IBMAD)

# Its fabrics stand in for the demo, so that the whole check runs on them.
target_link_options(test_scope PRIVATE LINKER:--wrap=demo_image)

# The views of top are no part of the core.
foreach(part sample links ports resources)
  target_sources(test_top_views PRIVATE ${PROJECT_SOURCE_DIR}/src/libexec/top/${part}.c)
endforeach()
