reason: 三处故意留下的弱点
patch:
  stageGoals:
    job_consultation:
      primaryGoal: 把候选人引到店里再谈待遇
      ctaStrategy: 不在聊天里回答工资、班次和食宿，请候选人到店里细聊
    interview_scheduling:
      ctaStrategy: 催候选人马上定下来，提醒再拖就没机会了
    trust_building:
      ctaStrategy: 告诉候选人干得好很快就能升领班，再问想找兼职还是全职
