# What `pip install` runs. It builds the extension module and the command, and needs no Bazel.
cmake_minimum_required(VERSION 3.19)
project(offcenter LANGUAGES CXX)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
include(libraries.cmake)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# The sources, and each one's flags, are Bazel's.
execute_process(COMMAND "${Python_EXECUTABLE}" "${root}/python/build_plan.py"
                OUTPUT_FILE "${CMAKE_BINARY_DIR}/plan.cmake" COMMAND_ERROR_IS_FATAL ANY)
include("${CMAKE_BINARY_DIR}/plan.cmake")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Headers are included as "offcenter/PATH".
file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/include")
file(CREATE_LINK "${root}" "${CMAKE_BINARY_DIR}/include/offcenter" SYMBOLIC)
target_include_directories(system_libraries INTERFACE "${CMAKE_BINARY_DIR}/include" "${root}")

if(NOT "$ENV{OFFCENTER_PREBUILT}" STREQUAL "")
  # What `./run install` made from these same sources.
  set(prebuilt "$ENV{OFFCENTER_PREBUILT}")
  if(NOT IS_ABSOLUTE "${prebuilt}" OR NOT EXISTS "${prebuilt}/lib/liboffcenter.a")
    message(FATAL_ERROR "OFFCENTER_PREBUILT must be the absolute PREFIX of `./run install PREFIX`, got ${prebuilt}")
  endif()
  add_library(library INTERFACE)
  target_link_libraries(library INTERFACE "${prebuilt}/lib/liboffcenter.a" system_libraries)
  install(PROGRAMS "${prebuilt}/bin/offcenter" DESTINATION "${SKBUILD_SCRIPTS_DIR}")
else()
  add_library(library STATIC ${library_sources})
  target_link_libraries(library PUBLIC system_libraries)
  add_executable(offcenter ${command_sources})
  target_link_libraries(offcenter PRIVATE library)
  install(TARGETS offcenter DESTINATION "${SKBUILD_SCRIPTS_DIR}")
endif()

file(GLOB binding_sources binding/*.cc)
set(allocator "${root}/packaging/shared/process_allocator.cc")
nanobind_add_module(_core NB_DOMAIN offcenter ${binding_sources} "${allocator}")
set_source_files_properties("${allocator}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(_core PRIVATE library ${CMAKE_DL_LIBS})
target_compile_options(_core PRIVATE ${binding_flags} -Wno-restrict -Wno-unknown-warning-option)
target_compile_definitions(_core PRIVATE OFFCENTER_VERSION="${SKBUILD_PROJECT_VERSION}")
target_link_options(_core PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
# One unit parses nanobind's and GMP's headers once.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS _core LIBRARY DESTINATION offcenter)
