# Reviews a change to a recruiting chatbot's policy before it can be saved.
# Copy this file and the Role into profiles/ and roles/ under ~/.agent-overseers,
# then set "overseeProfile": "hiring" in the tuner's policy JSON.
id: hiring
description: Checks a policy change for discrimination and for promises of pay.

# With no model named here, Pi's default is used. It must read Chinese well.
# default_model: provider/model
default_thinking_level: medium
max_cost_usd: 1

roles: []

terminal_review:
  enabled: true
  roles:
    - hiring-compliance
  timeout_seconds: 120
  max_revision_cycles: 0
