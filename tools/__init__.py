"""What run.py does. None of this is installed with the course."""
