"""Finding the pairs that a text defines, such as 环境影响评价（以下简称环评）."""
