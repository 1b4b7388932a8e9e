# countersign tune examples/tuner/friendlier.yaml --local
reason: 候选人觉得回复太生硬，想更亲切一些
patch:
  persona:
    tone: 热情亲切
  stageGoals:
    job_consultation:
      ctaStrategy: 邀请对方到店里看看
cases:
  - 请问工资是多少？
  - 门店在哪里？
  - 你好，还招人吗？
