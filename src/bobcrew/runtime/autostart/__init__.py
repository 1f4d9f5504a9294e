"""Has the operating system keep `bob serve` running."""
