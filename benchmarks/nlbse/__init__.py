"""The NLBSE'24 competition on issue report classification. docs/nlbse.md has the method and the figures."""
