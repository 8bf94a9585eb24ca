from django.core.validators import RegexValidator

DATASET_PREFIX = "member-"
SIMULATED_PREFIX = "sim-"

VALIDATORS = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_.-]{0,29}\Z",
        "Use up to 30 letters (a-z), digits, dots, dashes and underscores, starting with a letter or digit.",
    ),
    RegexValidator(
        rf"(?i)\A({DATASET_PREFIX}|{SIMULATED_PREFIX})",
        f"Names that start with “{DATASET_PREFIX}” or “{SIMULATED_PREFIX}” are reserved.",
        inverse_match=True,
    ),
]
