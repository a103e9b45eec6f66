"""The types of format 1 that have since changed. Each function takes the stored fields, already
upgraded themselves, and gives today's object."""

from algorithms.core.storage.codec import Upgrades

UPGRADES: Upgrades = {}
