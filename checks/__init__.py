"""The harness: it decides claims, judges implementations and applies the theorems."""
