"""From a step to its verdict, with one module for each way of deciding."""
