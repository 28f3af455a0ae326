ibweave_library(graph ibweave_fabric)
