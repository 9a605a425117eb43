# cmake -DOUTPUT=page.c -P embed.cmake
# Puts the style and the scripts into page.html, and writes that as the strings of report_page.h.
cmake_minimum_required(VERSION 3.16)

# The SHA-256 in base 64, by which the page's policy allows this text and no other.
function(policy_hash text result)
  set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  string(SHA256 hex "${text}")
  foreach(at RANGE 42)
    math(EXPR first "${at} / 2 * 3")
    string(SUBSTRING "${hex}00" ${first} 3 pair)
    math(EXPR value "(0x${pair} >> (6 - ${at} % 2 * 6)) & 63")
    string(SUBSTRING "${digits}" ${value} 1 digit)
    string(APPEND encoded "${digit}")
  endforeach()
  set(${result} "sha256-${encoded}=" PARENT_SCOPE)
endfunction()

# The scripts share one scope. Only main.js runs anything, so it comes last.
file(GLOB scripts "${CMAKE_CURRENT_LIST_DIR}/*.js")
list(FILTER scripts EXCLUDE REGEX "/main\\.js$")
foreach(path ${scripts} "${CMAKE_CURRENT_LIST_DIR}/main.js")
  file(READ "${path}" text)
  string(APPEND SCRIPT "${text}")
endforeach()
file(READ "${CMAKE_CURRENT_LIST_DIR}/style.css" STYLE)
policy_hash("${SCRIPT}" SCRIPT_HASH)
policy_hash("${STYLE}" STYLE_HASH)

file(READ "${CMAKE_CURRENT_LIST_DIR}/page.html" page)
string(CONFIGURE "${page}" page @ONLY)
string(REGEX REPLACE "([\\\"?])" "\\\\\\1" page "${page}")
string(REPLACE "\n" "\\n\"\n\"" page "${page}")
string(REPLACE "{{policy}}" "\";\nconst char page_before_text[] = \"" page "${page}")
string(REPLACE "{{text}}" "\";\nconst char page_before_data[] = \"" page "${page}")
string(REPLACE "{{data}}" "\";\nconst char page_end[] = \"" page "${page}")
file(WRITE "${OUTPUT}" "#include \"render/report_page.h\"\nconst char page_before_policy[] = \"${page}\";\n")
