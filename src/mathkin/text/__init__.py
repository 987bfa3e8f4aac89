"""Pure functions over exercise text: markup, formulas, numerals, quantities, units and expressions.

Many patterns here open with a literal character and look behind only after it, since `re` then skips to that
character instead of trying every position.
"""
