"""What every chapter shares: validation, saving and progress bars."""
