"""The model that a report fits to a table, and the evidence that a column helps on new rows."""
