import { PERIODS, showHours, showRange } from "./ranges.ts";
import type { Tenant } from "./tenant.ts";

/** A tenant's facts as a model is shown them. */
export function factSheet(tenant: Tenant, _texts: string[]): object {
  const { name, jobs, shops, pay, hours_per_day: hours, days_per_week: days } = tenant;
  return {
    employer: name,
    jobs,
    shops,
    pay: PERIODS.flatMap((period) =>
      pay[period] ? [`${showRange(pay[period])} yuan per ${period}`] : []
    ),
    allowances: tenant.allowances.map(({ name, amount }) => `${name}: ${showRange(amount)} yuan`),
    shifts: tenant.shifts.map(showHours),
    interviewHours: tenant.interviews.map(showHours),
    hoursPerDay: hours && showRange(hours),
    daysPerWeek: days && showRange(days),
    weekendsOff: tenant.weekends_off,
  };
}
