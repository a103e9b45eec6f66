"""What the window calls the roles of attributes."""

from algorithms.core.data.table import Attribute, Role

ROLES = {
    Role.FEATURE: "feature",
    Role.TARGET: "class",
    Role.WEIGHT: "weight",
    Role.ID: "id",
    Role.IGNORED: "ignored",
}


def role_tag(attribute: Attribute) -> str:
    """The word beside an attribute's name; a feature has none."""
    if attribute.role is Role.TARGET:
        return ("class" if attribute.is_categorical else "target") + "?" * attribute.guessed
    return "" if attribute.role is Role.FEATURE else ROLES[attribute.role]
