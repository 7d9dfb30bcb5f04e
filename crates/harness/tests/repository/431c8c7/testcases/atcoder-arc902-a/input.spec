# Drafted from the task's page. Compare it with the statement.
N: 1..=1000
A: [0..=1e9; N]
