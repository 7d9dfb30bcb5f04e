title: Double
timeLimitMs: 1000
isSpecialJudge: true
