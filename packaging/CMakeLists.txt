# All that is installed beside the programs. Paths between the parts are relative, so a prefix can be moved.
set(RDMASCOPE_ZSH_DIR ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING "Where zsh looks for completions")
set(links_dir ${CMAKE_INSTALL_LIBEXECDIR}/rdmascope/bin)
file(RELATIVE_PATH link_target ${CMAKE_INSTALL_FULL_LIBEXECDIR}/rdmascope/bin ${CMAKE_INSTALL_FULL_BINDIR}/rdmascope)

file(GLOB generator_sources CONFIGURE_DEPENDS generate/*.c)
add_executable(generator ${generator_sources})
target_link_libraries(generator core)

add_custom_command(
  OUTPUT completion/bash
  COMMAND ${CMAKE_COMMAND} -E remove_directory man links completion
  COMMAND ${CMAKE_COMMAND} -E make_directory man links completion
  COMMAND generator ${PROJECT_SOURCE_DIR} ${link_target}
  DEPENDS generator completion/rdmascope.bash completion/rdmascope.zsh ../man/rdmascope.1.scd
  COMMENT "Generating manuals, completions and links"
  VERBATIM)
add_custom_target(manuals ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/completion/bash)

set(made ${CMAKE_CURRENT_BINARY_DIR})
install(DIRECTORY ${made}/links/ DESTINATION ${links_dir})
install(FILES ${made}/completion/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME rdmascope)
install(FILES ${made}/completion/zsh DESTINATION ${RDMASCOPE_ZSH_DIR} RENAME _rdmascope)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/contrib DESTINATION ${CMAKE_INSTALL_DATADIR}/rdmascope USE_SOURCE_PERMISSIONS
        PATTERN *_test.yml EXCLUDE)
install(CODE "set(pages [[${made}/man]])")
install(SCRIPT install-pages.cmake)
install(DIRECTORY ${made}/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 FILES_MATCHING PATTERN *.1)
