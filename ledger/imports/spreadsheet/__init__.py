"""CSV files and workbooks: rolls and characters."""
