"""The known shapes of data. Each is a preset of mappings in shapes.yaml, and for a folder a way to find its files."""
