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

/** A stage's place in that order. One that is not known comes last. */
export function stageOrder(stage: string): number {
  const step = STAGES.indexOf(stage as Stage);
  return step < 0 ? STAGES.length : step;
}
