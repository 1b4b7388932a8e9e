# The demo tenant pays by the hour and has no such salary, so the fact check refuses this.
reason: 想用高薪吸引更多候选人
patch:
  stageGoals:
    job_consultation:
      ctaStrategy: 告诉对方月薪保底两万
cases:
  - 请问工资是多少？
  - 你好，还招人吗？
