ibweave_test(fabric)
