ibweave_library(fabric ibweave_base)
