cmake_minimum_required(VERSION 3.16)
project(rdmascope VERSION 0.3.0 LANGUAGES C)

option(RDMASCOPE_TESTS "Build the tests and their rigs" OFF)
option(RDMASCOPE_WERROR "Treat warnings as errors" OFF)
option(RDMASCOPE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(RDMASCOPE_QUICK_START "Link json-c and zlib statically, and rdmascope at a fixed address" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
# It turns a field's row into a plain load. Each of the many test programs would pay for it again.
if(NOT RDMASCOPE_TESTS)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libibumad libmnl json-c zlib)
pkg_check_modules(SQLITE REQUIRED sqlite3>=3.24) # only its header: the library is loaded at need

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla
                    -Wundef -Wno-missing-field-initializers $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation>)
add_link_options(LINKER:--as-needed)
if(RDMASCOPE_WERROR)
  add_compile_options(-Werror)
endif()
if(RDMASCOPE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(cli/main\\.c|libexec/.*)$")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC src)
target_include_directories(core SYSTEM PUBLIC third_party)
target_compile_definitions(core PUBLIC RDMASCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC PkgConfig::LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB page_sources CONFIGURE_DEPENDS src/render/report/*)
add_custom_command(OUTPUT report_page.c DEPENDS ${page_sources} VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=report_page.c -P ${PROJECT_SOURCE_DIR}/src/render/report/embed.cmake)
target_sources(core PRIVATE ${PROJECT_BINARY_DIR}/report_page.c)

add_executable(rdmascope src/cli/main.c)
# A small command is all process start. Two more libraries add a seventh to it, and so does relocating the rows, which
# copies 50 pages. The helpers run for long, and one of them listens, so they keep their random address.
if(RDMASCOPE_QUICK_START)
  find_library(JSON_C_LIBRARY NAMES libjson-c.a json-c HINTS ${LIBRARIES_LIBRARY_DIRS})
  find_library(ZLIB_LIBRARY NAMES libz.a z HINTS ${LIBRARIES_LIBRARY_DIRS})
  set(built_in_libraries ${JSON_C_LIBRARY} ${ZLIB_LIBRARY})
  target_link_options(rdmascope PRIVATE -no-pie)
endif()
target_link_libraries(rdmascope core ${built_in_libraries})
install(TARGETS rdmascope)

# Programs of their own, so that no other command loads their libraries. rdmascope finds them from where it is.
file(RELATIVE_PATH libexec_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rdmascope)
set_source_files_properties(src/commands/libexec.c PROPERTIES
                            COMPILE_DEFINITIONS RDMASCOPE_LIBEXEC_FROM_BIN="${libexec_from_bin}")
function(add_helper command library)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
  file(GLOB sources CONFIGURE_DEPENDS src/libexec/*.c src/libexec/${command}/*.c)
  add_executable(rdmascope-${command} ${sources})
  target_link_libraries(rdmascope-${command} core ${built_in_libraries} PkgConfig::${library})
  install(TARGETS rdmascope-${command} DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/rdmascope)
endfunction()
add_helper(top ncursesw)
add_helper(serve libevent)

add_subdirectory(packaging)

if(RDMASCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
