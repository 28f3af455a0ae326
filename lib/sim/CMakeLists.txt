ibweave_library(sim ibweave_analysis)
