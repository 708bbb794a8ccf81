"""The numbers behind the app's pictures, exercises and experiments."""
