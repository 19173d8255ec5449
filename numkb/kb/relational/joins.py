"""Finds the links that join a query's classes, so that only a doubtful one has to be predicted."""

from collections import deque
from collections.abc import Mapping, Sequence

from numkb.kb.relational.language import Column

MOST_LINKS = 5


def join_tree(
    links: Mapping[int, Sequence[Column]], classes: Sequence[int], chosen: Sequence[Column] = ()
) -> tuple[Column, ...] | None:
    """The chosen links, and shortest paths to the other classes, from the first class outward.

    None if the classes are not connected, or if the chosen links close a cycle.
    """
    wanted = {*classes, *(end for link in chosen for end in (link.owner, link.target))}
    reached, tree = [classes[0]], list[Column]()
    while not wanted.issubset(reached):
        onward = [[link] for link in chosen if (link.owner in reached) != (link.target in reached)]
        if not (path := onward[0] if onward else _shortest_path(links, reached, wanted)):
            return None
        for link in path:
            reached.append(link.target if link.owner in reached else link.owner)
            tree.append(link)
    return tuple(tree) if len(tree) <= MOST_LINKS and set(chosen).issubset(tree) else None


def _shortest_path(links: Mapping[int, Sequence[Column]], reached: Sequence[int], wanted: set[int]) -> list[Column]:
    paths: dict[int, list[Column]] = {start: [] for start in reached}
    waiting = deque(reached)
    while waiting:
        here = waiting.popleft()
        for link in links[here]:
            if (there := link.target if link.owner == here else link.owner) not in paths:
                paths[there] = [*paths[here], link]
                if there in wanted:
                    return paths[there]
                waiting.append(there)
    return []
