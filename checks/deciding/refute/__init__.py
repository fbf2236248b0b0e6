"""The search for a counterexample or an example. It only proposes: the kernel confirms whatever it finds."""
