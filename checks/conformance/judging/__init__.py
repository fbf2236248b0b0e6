"""From a case and an implementation's answer to right or wrong."""
