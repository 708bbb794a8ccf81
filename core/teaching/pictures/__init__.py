"""The numbers behind every chart. Nothing here draws."""
