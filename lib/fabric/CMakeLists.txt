ibweave_library(fabric fmt::fmt OpenMP::OpenMP_CXX)
