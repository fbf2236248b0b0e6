"""All that can be judged, in the order in which it is. To add a subject, write its module and list it here."""

from checks.conformance.subject import Subject
from checks.conformance.subjects import (
    activations,
    constants,
    frank_wolfe,
    joints,
    losses,
    networks,
    optimisers,
    rows,
    sampler,
)

SUBJECTS: tuple[Subject, ...] = (
    activations.Value(),
    activations.Derivative(),
    rows.RowFunction(),
    activations.Backward(),
    rows.RowBackward(),
    losses.OutputLoss(),
    networks.Forward(),
    networks.LossGradient(),
    networks.GradientStep(),
    optimisers.Optimise(),
    joints.Joints(),
    constants.GaussianBarronNorm(),
    constants.SobolevConstant(),
    frank_wolfe.FrankWolfe(),
    sampler.SampleNeurons(),
)
