"""The numbers of the three mechanics: all that the models and the exact answers share."""

# An attack round, with a sword of two six-sided dice.
ATTACKS = 2
TO_HIT = 7
ARMOUR = 16
STRENGTH = 4
FOE_HP = 30

# A push-your-luck check, with six-sided dice.
DICE = 6
SIXES_NEEDED = 2

# A duel between equals.
HP = 25
HITS_ON = 9
BLADE = 8
BONUS = 3
