"""A custom torch.autograd.Function, judged in one call: its values, and the gradient that it gives autograd."""

import torch
from torch.nn.functional import softplus

from shallowcheck import assert_conforms


class Mish(torch.autograd.Function):
    @staticmethod
    def forward(ctx, z):
        gate = torch.tanh(softplus(z))
        ctx.save_for_backward(z, gate)
        return z * gate

    @staticmethod
    def backward(ctx, upstream):
        z, gate = ctx.saved_tensors
        return upstream * (gate + z * (1 - gate * gate) * torch.sigmoid(z))


if __name__ == "__main__":
    assert_conforms(Mish.apply, "z*tanh(softplus(z))", framework="torch", dtypes=["float64", "float32", "bfloat16"])
    print("Mish conforms.")
