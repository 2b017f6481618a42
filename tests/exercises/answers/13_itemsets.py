from collections import defaultdict
from itertools import combinations


def support(baskets, itemset):
    return len([basket for basket in baskets if all(item in basket for item in itemset)])


def rule_metrics(baskets, A, B):
    n = len(baskets)
    s_a, s_b, s_ab = (support(baskets, each) / n for each in (A, B, A.union(B)))
    return [s_ab / s_a, s_ab / (s_a * s_b)]


def apriori_candidates(frequent_k):
    rows, found = {tuple(sorted(each)) for each in frequent_k}, set()
    for a, b in combinations(sorted(rows), 2):
        union = tuple(sorted({*a, *b}))
        if a[:-1] == b[:-1] and rows.issuperset(combinations(union, len(a))):
            found.add(union)
    return found


def build_fp_tree(baskets, min_count):
    nodes = defaultdict(int, {(): len(baskets)})
    for basket in baskets:
        count = {item: sum(item in other for other in baskets) for item in basket}
        kept = [item for item in basket if count[item] >= min_count]
        kept.sort(key=lambda item: (count[item], item), reverse=True)  # Ties run from z to a.
        for depth in range(len(kept)):
            nodes[tuple(kept[: depth + 1])] += 1
    return nodes


REPEATS = {"set()": "[]", ".add": ".append", "a[:-1] == b[:-1]": "len(union) == len(a) + 1"}
WRONG = {
    "support": [
        ("any for all", {"all(": "any("}),
        ("exact match", {"all(item in basket for item in itemset)": "basket == itemset"}),
        ("fraction for count", {"return len(": "return 1 / len(baskets) * len("}),
        (None, {"in baskets": "in baskets[1:]"}),
    ],
    "rule_metrics": [
        ("reversed rule", {"s_ab / s_a,": "s_ab / s_b,"}),
        ("count in lift", {"s_a * s_b": "s_a * s_b * n"}),
        ("difference for ratio", {"s_ab / (s_a * s_b)": "s_ab / s_a - s_b"}),
    ],
    "apriori_candidates": [
        ("no subset pruning", {" and rows.issuperset(combinations(union, len(a)))": ""}),
        ("duplicates", REPEATS),
        (
            "wrong size",
            {"a[:-1] == b[:-1] and rows.issuperset(combinations(union, len(a)))": "True"},
        ),
        ("no subset pruning", REPEATS | {"rows.issuperset(combinations(union, len(a)))": "True"}),
        (None, {"sorted(rows), 2": "sorted(rows)[1:], 2"}),
    ],
    "build_fp_tree": [
        ("rare items kept", {">= min_count": "> 0"}),
        ("ascending", {"reverse=True": "reverse=False"}),
        ("inconsistent ties", {"(count[item], item)": "count[item]"}),
        ("> for >=", {">= min_count": "> min_count"}),
        (None, {"+= 1": "+= 2"}),
    ],
}
SURVIVORS = {
    "apriori_candidates": {
        "L_k = {tuple(sorted(itemset)) for itemset in frequent_k}": "letters sort the same way",
        "for a, b in combinations(sorted(items), 2):": "letters sort the same way",
    },
    "build_fp_tree": {
        "return nodes": "the exercise asks only for the dict",
        "return FPTree(nodes, header, baskets)": "only conditional trees use min_count",
    },
}
