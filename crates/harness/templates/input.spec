# A line here for each line of the input. For example:
#
#   N: 1..=2e5, K: 0..N where N * K <= 1e9
#   A: [1..=1e9; N] distinct sorted
#   S: "a-z.#"{N}
#   repeat N - 1 {
#     U: 1..=N, V: 1..=N
#   } tree(U, V)
#   repeat K {
#     1, L: 1..=N, R: L..=N
#     or 2, X: -1e9..=1e9
#   }
#
# Also after a block: simple(U, V), connected(U, V), distinct(X, Y), sorted(X), sum(N) <= 2e5
# A row number: P: [1..I; I in 2..=N]      No stated count: repeat 1..=100 { ... }
# One of some tokens: D: "Red" | "Green"   After a list, a word or a block: count(S, "#") == 1
