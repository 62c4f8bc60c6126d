"""Fit a decision stage to labelled rows of features."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from namedrop.models.decision.features import Rows
from namedrop.models.decision.stage import Decision

_MEMBERS = 3
"""So many small networks are fitted side by side and averaged, which steadies the rare cases."""

_WIDTH = 32
_EPOCHS = 20
_BATCH = 512
_RATE = 4e-3
_WEIGHT_DECAY = 0.4
_DROPOUT = 0.3
_DOUBTFUL_LOGIT = 1.5


def fit_decision(rows: Rows, truths: Rows, weights: Rows, seed: int) -> Decision:
    """Minimize the weighted log loss, so that scores are probabilities."""
    torch.manual_seed(seed)
    means, scales = rows.mean(0), np.maximum(rows.std(0), 0.25)  # a rare flag is not blown up
    inputs, targets, shares = (
        torch.tensor(values, dtype=torch.float32) for values in ((rows - means) / scales, truths, weights)
    )
    hidden, linear = nn.Linear(rows.shape[1], _MEMBERS * _WIDTH), nn.Linear(rows.shape[1], _MEMBERS)
    output = nn.Parameter(torch.randn(_MEMBERS, _WIDTH) * 0.1)
    optimizer = torch.optim.AdamW([*hidden.parameters(), *linear.parameters(), output], weight_decay=_WEIGHT_DECAY)
    batches = [batch for _ in range(_EPOCHS) for batch in torch.split(torch.randperm(len(rows)), _BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        units = functional.dropout(hidden(inputs[batch]).relu(), _DROPOUT).view(-1, _MEMBERS, _WIDTH)
        logits = (units * output).sum(2) + linear(inputs[batch])
        loss = functional.binary_cross_entropy_with_logits(
            logits, targets[batch, None].expand_as(logits), shares[batch, None]
        )
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()

    def unscaled(layer: nn.Linear) -> tuple[Rows, Rows]:
        own = layer.weight.detach().double().numpy() / scales
        return own, layer.bias.detach().double().numpy() - own @ means

    linear_weights, linear_biases = unscaled(linear)
    outputs = output.detach().double().numpy().ravel() / _MEMBERS
    decision = Decision(means, *unscaled(hidden), outputs, linear_weights.mean(0), np.array(linear_biases.mean()))
    return decision._replace(typical=rows[np.abs(decision.logits(rows)) < _DOUBTFUL_LOGIT].mean(0))
