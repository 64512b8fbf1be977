"""What every layer uses: array types, errors, argument checks and the values of options."""
