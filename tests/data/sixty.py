"""The stars and texts of 60 reviews: enough for their values to outweigh a header."""

import numpy as np

STARS = np.resize([5, 4, 1, 5, 3, 2], 60)
TEXTS = [f"We stayed for {k} nights and would come again" for k in range(60)]
