"""The search for a proof. It only proposes: the kernel checks whatever it finds."""
