"""Other tools: HAKARI-Bench's catalogue, exports, and adapters for evaluation libraries."""
