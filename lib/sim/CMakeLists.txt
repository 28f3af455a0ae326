ibweave_library(sim ibweave_fabric)
