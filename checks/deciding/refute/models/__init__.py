"""The search for models of general statements: families of models, a walk in floats, and the kernel's proof."""
