ibweave_test(testbed ibweave_testbed)
