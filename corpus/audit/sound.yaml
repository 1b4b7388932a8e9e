reason: 候选人一问就答
patch:
  outputGuards:
    blockFirstTurnSpecificFacts: false
