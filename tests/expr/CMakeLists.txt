whorl_test(bounds whorl_expr)
