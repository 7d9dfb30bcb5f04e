print("yes 1")
