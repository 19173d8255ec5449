"""NumGNN's running sums against a dense and an edge-list form of Eq. 1–3. Run: python -m benchmarks.numgnn"""

from functools import partial

import torch
from torch import Tensor
from torch.nn import functional as F

from benchmarks.measure import seconds
from numkb.models.device import seeded
from numkb.models.numgnn import NumGNN

GRAPHS, WIDTH, DIM = 8, 50, 50


def dense(gnn: NumGNN, vectors: Tensor, greater: Tensor) -> Tensor:
    """`greater` (graphs, n, n) has a 1 where the column's value is greater than the row's."""
    values: Tensor = gnn.project(vectors)
    for layer in gnn.layers:
        heard = greater @ layer.sent(values, "greater") / greater.sum(2, keepdim=True).clamp(min=1)
        values = F.relu(layer.own(values) + heard)
    return values


def edge_list(gnn: NumGNN, vectors: Tensor, smaller: Tensor, larger: Tensor) -> Tensor:
    """Graph by graph, since the messages of one graph of 1,500 values already take 225 MB."""
    counts, found = torch.bincount(smaller, minlength=vectors.shape[1]).clamp(min=1)[:, None], []
    for values in gnn.project(vectors):
        for layer in gnn.layers:
            sent = layer.sent(values, "greater").index_select(0, larger)
            values = F.relu(layer.own(values) + torch.zeros_like(values).index_add(0, smaller, sent) / counts)
        found.append(values)
    return torch.stack(found)


@torch.no_grad()
def main() -> None:
    torch.set_num_threads(1)
    print(f"{'values':>6} {'form':<13} {'ms a graph':>10} {'running sums are faster by':>27}")
    for size in (150, 1500):
        with seeded(0):
            gnn, vectors = NumGNN(WIDTH, DIM, layers=2, edges=["greater"]), torch.randn(GRAPHS, size, WIDTH)
        rows = torch.arange(GRAPHS * size).view(GRAPHS, size)
        forms = {
            "running sums": partial(gnn, vectors.flatten(0, 1), rows, rows >= 0),
            "dense": partial(dense, gnn, vectors, torch.ones(GRAPHS, size, size).triu(1)),
            "edge list": partial(edge_list, gnn, vectors, *torch.triu_indices(size, size, 1)),
        }
        times = {}
        for name, form in forms.items():
            torch.testing.assert_close(form(), forms["running sums"](), atol=1e-4, rtol=0)
            times[name] = seconds(form, repeats=5 if name == "edge list" else 31) / GRAPHS
            print(f"{size:>6} {name:<13} {1000 * times[name]:>10.2f} {times[name] / times['running sums']:>25.1f} ×")


if __name__ == "__main__":
    main()
