"""Background work. The database is the queue; a broker only wakes the workers up."""
