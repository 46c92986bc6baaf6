"""Power before launch: what a design would show at several sizes, and what each costs."""
