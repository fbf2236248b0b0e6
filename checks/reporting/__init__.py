"""From results to the terminal, JSON, JUnit and HTML."""
