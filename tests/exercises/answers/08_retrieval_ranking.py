import heapq


def retrieve_and_rank(candidate_lists, seen, score, k):
    pool = set().union(*candidate_lists) - seen
    return heapq.nlargest(k, pool, key=score)


WRONG = {
    "retrieve_and_rank": [
        (
            "duplicates",
            {"set().union(*": "[i for i in sum(", ") - seen": ", []) if i not in seen]"},
        ),
        ("seen kept", {" - seen": ""}),
        ("ascending", {"nlargest": "nsmallest"}),
        ("cut before scoring", {"k, pool,": "k, list(pool)[:k],"}),
        (None, {", key=score": ""}),
    ]
}
