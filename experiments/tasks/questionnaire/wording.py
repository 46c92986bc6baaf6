"""The default words of a questionnaire block."""

PAGES = {"survey": "Please answer these questions."}

# The scale of a likert question that gives none.
AGREEMENT = {
    "likert.1": "Strongly disagree",
    "likert.2": "Disagree",
    "likert.3": "Neither agree nor disagree",
    "likert.4": "Agree",
    "likert.5": "Strongly agree",
}

LABELS = {
    "survey.title": "A few questions",
    "survey.decline": "Prefer not to say",
    "survey.clear": "Clear this answer",
    "survey.several": "Choose all that apply.",
    "number.least": "Enter a number of at least {least}.",
    "number.most": "Enter a number of at most {most}.",
    "number.between": "Enter a number from {least} to {most}.",
    **AGREEMENT,
}
