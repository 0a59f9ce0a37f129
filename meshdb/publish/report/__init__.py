"""The findings as one HTML file."""
