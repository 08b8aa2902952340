# A bare `{{ number }}` may be a form's value or a coordinate, so Django must leave it alone.
# Figures for people to read go through `classifier.translation.number`.
DECIMAL_SEPARATOR = "."
