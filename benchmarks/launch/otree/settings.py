SESSION_CONFIGS = [
    {"name": "rating", "app_sequence": ["intro", "trials", "outro"], "num_demo_participants": 1},
    {"name": "grid", "app_sequence": ["grid"], "num_demo_participants": 2},
]
SESSION_CONFIG_DEFAULTS = {"real_world_currency_per_point": 1, "participation_fee": 0}
LANGUAGE_CODE = "en"
ADMIN_USERNAME = "admin"
SECRET_KEY = "a benchmark on loopback"
