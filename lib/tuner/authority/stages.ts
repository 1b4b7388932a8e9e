/** The stages of a conversation, in funnel order. */
export const STAGES = [
  "trust_building",
  "private_channel",
  "qualify_candidate",
  "job_consultation",
  "interview_scheduling",
  "onboard_followup",
] as const;

export type Stage = typeof STAGES[number];
