from checks.testing import claim_tests

test_built_in = claim_tests()
test_example = claim_tests("../examples/gradient_methods.py")
