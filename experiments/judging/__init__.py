"""What the tasks in which people judge games have in common."""
