"""Commands that write specs, data and exports."""
