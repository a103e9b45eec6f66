"""What the roles of attributes are called on screen."""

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
        word = "class" if attribute.is_categorical else "target"
        return f"{word}?" if attribute.guessed else word
    return "" if attribute.role is Role.FEATURE else ROLES[attribute.role]
