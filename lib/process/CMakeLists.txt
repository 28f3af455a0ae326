ibweave_library(process ibweave_base)
