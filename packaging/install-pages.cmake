# Runs while installing, so that a build made before scdoc was there still gives man pages.
find_program(SCDOC scdoc)
if(NOT SCDOC)
  message("No man pages: run 'scripts/install-dependencies manuals' to get scdoc, then install again.")
  return()
endif()

file(GLOB sources "${pages}/*.scd")
foreach(source ${sources})
  string(REGEX REPLACE "\\.scd$" "" page ${source})
  file(REMOVE ${page}) # an earlier run may have been root's
  execute_process(COMMAND ${SCDOC} INPUT_FILE ${source} OUTPUT_FILE ${page} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "scdoc failed on ${source}")
  endif()
endforeach()
