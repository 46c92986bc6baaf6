"""A time names its zone, since researchers and their server are seldom in the same one."""

DATETIME_FORMAT = SHORT_DATETIME_FORMAT = "Y-m-d H:i:s T"
