"""The NLBSE'24 competition on issue report classification. README.md has the method and the figures."""
