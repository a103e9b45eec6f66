"""Finding the rows that are near a point.

`search.py` is the search, which draws its candidates from `kd_tree.py` or `blocks.py`.
`centres.py` is its special case of very many points and a few rows, as in k-means.
"""
