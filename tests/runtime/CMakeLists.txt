find_package(nlohmann_json REQUIRED)

add_executable(runtime_loader programs/loader.cpp)
target_link_libraries(runtime_loader PRIVATE ${CMAKE_DL_LIBS})

find_package(CUDAToolkit REQUIRED)
add_executable(driver_user programs/driver_user.cpp)
target_compile_options(driver_user PRIVATE -O0 -gdwarf-4)
target_link_libraries(driver_user PRIVATE CUDA::toolkit ${CMAKE_DL_LIBS})

wg_test(compile trace UNITY)
target_link_libraries(test_runtime PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(test_runtime driver_user runtime_loader warpglass_runtime warpglass)
if(WARPGLASS_GPU)
  add_dependencies(test_runtime stand_in_driver)
endif()
