// This library has only a name, and the runtime as its dependency. See CMakeLists.txt.
