import json

from shallowcheck import claim_tests

test_built_in = claim_tests()
test_example = claim_tests("../examples/gradient_methods.py")


def test_built_in_theorems_are_derived_from_all_their_assumptions(chapter):
    claims = json.loads(chapter.with_suffix(".json").read_bytes())["claims"]
    assert {claim["derivation"] for claim in claims} <= {"derived", "partly derived"}
    assert [claim["id"] for claim in claims if claim["unused_assumptions"]] == []
