from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from checks.reporting.html.graph import NODE_HEIGHT, NODE_WIDTH, lay_out
from checks.results.verification import ClaimResult, Status


def claims(uses):
    return [ClaimResult(id=name, title="", status=Status.VERIFIED, steps=(), uses=used) for name, used in uses.items()]


@settings(max_examples=20)
@given(st.sets(st.sampled_from(list(combinations("abcdefg", 2)))))
def test_boxes_lie_apart_and_arrows_point_right(arrows):
    graph = lay_out(claims({name: [used for used, user in sorted(arrows) if user == name] for name in "gbdface"}))
    nodes = {node.claim.id: node for node in graph.nodes}
    assert len(graph.arrows) == len(arrows)
    assert all(nodes[used].x + NODE_WIDTH < nodes[user].x for used, user in arrows)
    assert all(a.x != b.x or abs(a.y - b.y) > NODE_HEIGHT for a, b in combinations(graph.nodes, 2))
    assert all(0 <= node.x <= graph.width - NODE_WIDTH for node in graph.nodes)
    assert all(NODE_HEIGHT / 2 <= node.y <= graph.height - NODE_HEIGHT / 2 for node in graph.nodes)


def test_cycles_and_absent_claims_lose_their_arrows():
    graph = lay_out(claims({"a": ["b", "absent"], "b": ["a"], "c": ["c"]}))
    assert (len(graph.nodes), len(graph.arrows)) == (3, 1)
