cmake_minimum_required(VERSION 3.21)
project(play C)

find_package(gridrules 999 CONFIG QUIET)
if(gridrules_FOUND)
  message(FATAL_ERROR "gridrules ${gridrules_VERSION} passed for version 999")
endif()
find_package(gridrules ${WANTED_VERSION} EXACT CONFIG REQUIRED)
# A project and its subprojects may each ask.
find_package(gridrules ${gridrules_VERSION_MAJOR} CONFIG REQUIRED)

# The expression keeps Visual Studio from adding a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}/bin>")

add_executable(play_static play.c)
target_link_libraries(play_static PRIVATE gridrules::static)

add_executable(play_shared play.c)
target_link_libraries(play_shared PRIVATE gridrules::shared)
if(WIN32)
  add_custom_command(TARGET play_shared POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy
      "$<TARGET_FILE:gridrules::shared>" "$<TARGET_FILE_DIR:play_shared>")
endif()
