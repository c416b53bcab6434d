"""The layouts of raw data that `new` recognises."""
