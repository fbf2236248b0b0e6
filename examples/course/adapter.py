"""The teacher's adapter. Each student defines softmax(z) and cross_entropy(logits, classes).

shallowcheck grade examples/course/submissions --adapter examples/course/adapter.py
"""

import submission

loss = "cross_entropy"
labels = "indices"


def row_function(name, z):
    return submission.softmax(z)


def output_loss(outputs, y):
    return submission.cross_entropy(outputs, y)
