"""The search for models of statements about all values: families of models, a walk in floats, and the kernel's proof."""
