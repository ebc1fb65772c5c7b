"""The data types, labels, errors and limits that every layer shares. Imports nothing else of ours."""
