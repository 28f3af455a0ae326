ibweave_library(demand ibweave_graph)
