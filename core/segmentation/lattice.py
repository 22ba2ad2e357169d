"""The maximal segmentations of a sentence, kept as lattices since listing them is exponential."""

from collections.abc import Callable, Iterator

from core.segmentation.units import Span

# A position, and a bit mask of the later positions at which the next word may not end: with the words
# before it, it would join into one lexicon word, so the path would not be maximal.
Node = tuple[int, int]
# Only a contrived lexicon gets near this; it keeps the work on any sentence linear.
MAX_NODES_AT_POSITION = 32


class PathLattice:
    """Paths through one chunk. A path is the positions at which its words end."""

    def __init__(self, start: int, end: int, edges: dict[Node, list[Node]]) -> None:
        self.start, self.end = start, end
        # Nodes are in order of position, and each lies on a whole path.
        self._edges = edges

    @classmethod
    def of_maximal_paths(cls, start: int, end: int, words: list[Span]) -> "PathLattice":
        """Return the lattice of the paths on which no neighbouring words join into a lexicon word."""
        ends = {position: [position + 1] for position in range(start, end)}
        for word_start, word_end in words:
            ends[word_start].append(word_end)
        barred_at: dict[int, set[int]] = {position: set() for position in range(start, end + 1)}
        barred_at[start].add(0)
        edges: dict[Node, list[Node]] = {}
        for position in range(start, end):
            # Sorting keeps 0, the node of the longest-match path, so one path always survives the cap.
            for barred in sorted(barred_at[position])[:MAX_NODES_AT_POSITION]:
                targets = edges[position, barred] = []
                longer = 0
                for word_end in reversed(ends[position]):
                    length = word_end - position
                    if not barred >> length & 1:
                        targets.append((word_end, (barred | longer) >> length))
                        barred_at[word_end].add(targets[-1][1])
                    longer |= 1 << length
        alive = {(end, 0)}
        for node in reversed(edges):
            edges[node] = [target for target in edges[node] if target in alive]
            if edges[node]:
                alive.add(node)
        return cls._reachable(start, end, edges)

    @classmethod
    def _reachable(cls, start: int, end: int, edges: dict[Node, list[Node]]) -> "PathLattice":
        reached, kept = {(start, 0)}, {}
        for node, targets in edges.items():
            if node in reached:
                kept[node] = targets
                reached.update(targets)
        return cls(start, end, kept)

    @property
    def is_competing(self) -> bool:
        return any(len(targets) > 1 for targets in self._edges.values())

    def best(self, score: Callable[[int, int], int]) -> "PathLattice":
        """Return the paths whose words score highest in sum. Scores are integers, so that ties are exact."""
        totals = {(self.end, 0): 0}
        edges = dict(self._edges)
        for node in reversed(self._edges):
            scored = [(score(node[0], target[0]) + totals[target], target) for target in edges[node]]
            totals[node] = max(scored)[0]
            edges[node] = [target for total, target in scored if total == totals[node]]
        return self._reachable(self.start, self.end, edges)

    def paths(self) -> Iterator[list[int]]:
        """Yield every path. There can be exponentially many, so take only those that are needed."""
        path: list[int] = []
        waiting = [(0, target) for target in reversed(self._edges[self.start, 0])]
        while waiting:
            depth, node = waiting.pop()
            path[depth:] = [node[0]]
            if node[0] == self.end:
                yield path.copy()
            else:
                waiting += [(depth + 1, target) for target in reversed(self._edges[node])]


def chunks(length: int, words: list[Span]) -> list[Span | PathLattice]:
    """Cut wherever no word crosses: a span for each certain word, a lattice where paths compete."""
    found: list[Span | PathLattice] = []
    position = index = 0
    while index < len(words):
        first = index
        start, end = words[index]
        is_one_word = True
        index += 1
        while index < len(words) and words[index][0] < end:
            if words[index][1] > end:
                is_one_word, end = words[index][0] == start, words[index][1]
            index += 1
        found += [(single, single + 1) for single in range(position, start)]
        if is_one_word:
            found.append((start, end))
        elif (lattice := PathLattice.of_maximal_paths(start, end, words[first:index])).is_competing:
            found.append(lattice)
        else:
            path = next(lattice.paths())
            found += zip([start, *path], path, strict=False)
        position = end
    found += [(single, single + 1) for single in range(position, length)]
    return found
