required:
  - name: REPLY_AUTHORITY_URL
    purpose: Base URL of the Reply Authority Service, or "local" for the embedded one.
    example: https://ras.example.com
    secret: false
  - name: REPLY_AUTHORITY_BEARER_TOKEN
    purpose: Token for that service. With "local", any text will do.
    secret: true
optional:
  - name: REPLY_AUTHORITY_TIMEOUT_MS
    purpose: Limit in milliseconds for every request except an evaluation.
    default: "30000"
    type: number
    secret: false
  - name: REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS
    purpose: Limit in milliseconds for each try at an evaluation.
    default: "60000"
    type: number
    secret: false
  - name: REPLY_POLICY_TUNER_POLICY_JSON
    purpose: >-
      The tuner's own rules, as JSON, with the keys approvalTtlMs, evaluateGateTtlMs, tools, gateMode,
      approval, replaySavedCases and overseeProfile.
    example: '{"approval":"operator","replaySavedCases":true}'
    type: json
    secret: false
  - name: REPLY_POLICY_TUNER_EVALUATE_GATE_DIR
    purpose: Folder for evaluation records. By default ~/.roll-agent/reply-policy-tuner/evaluate-gates.
    secret: false
  - name: REPLY_POLICY_TUNER_APPROVAL_DIR
    purpose: Folder for approvals. By default ~/.roll-agent/reply-policy-tuner/approvals.
    secret: false
  - name: REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME
    purpose: The recruiter to use when a call names none.
    secret: false
  - name: REPLY_POLICY_TUNER_BINDING_CACHE_TTL_MS
    purpose: How long one process remembers a recruiter's tenant, in milliseconds. 0 turns that off.
    default: "60000"
    type: number
    secret: false
  - name: REPLY_POLICY_TUNER_LOCALE
    purpose: The operator's language, zh or en.
    default: zh
    secret: false
  - name: COUNTERSIGN_HOME
    purpose: Folder for history, cases, questions and the embedded authority. By default ~/.countersign.
    secret: false
  - name: COUNTERSIGN_STORE
    purpose: A redis:// or rediss:// URL at which machines share gate, approvals, history and cases.
    secret: true
  - name: COUNTERSIGN_MODEL_URL
    purpose: An OpenAI-compatible endpoint that writes and judges replies for the embedded authority.
    type: url
    secret: false
  - name: COUNTERSIGN_MODEL
    purpose: The model's name at that endpoint.
    secret: false
  - name: COUNTERSIGN_MODEL_KEY
    purpose: The key for that endpoint, if it needs one.
    secret: true
  - name: COUNTERSIGN_OBSERVER
    purpose: With overseeProfile, what runs its Roles - pi, claude, codex or api. By default Pi or, with no Pi, the model above.
    secret: false
  - name: COUNTERSIGN_PI
    purpose: With overseeProfile, the Pi that runs its Roles. By default pi on the PATH.
    secret: false
  - name: AGENT_OVERSEERS_HOME
    purpose: With overseeProfile, the folder of global Roles and Profiles. By default ~/.agent-overseers.
    secret: false
