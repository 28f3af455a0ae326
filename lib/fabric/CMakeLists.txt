ibweave_library(fabric fmt::fmt Threads::Threads)
