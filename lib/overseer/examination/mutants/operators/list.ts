// Every operator. To add one, write its file and add it here.
import type { Operator } from "../operator.ts";
import { changeLiteral } from "./change_literal.ts";
import { changePattern } from "./change_pattern.ts";
import { dropCall } from "./drop_call.ts";
import { dropClause } from "./drop_clause.ts";
import { dropNullCheck } from "./drop_null_check.ts";
import { dropStatement } from "./drop_statement.ts";
import { forceComparison } from "./force_comparison.ts";
import { forceCondition } from "./force_condition.ts";
import { moveBoundary } from "./move_boundary.ts";
import { negateCondition } from "./negate_condition.ts";
import { returnConstant } from "./return_constant.ts";
import { swapCall } from "./swap_call.ts";
import { swapOperator } from "./swap_operator.ts";

/** The subtlest first: its mutants are the likeliest to survive. */
export const OPERATORS: Operator[] = [
  moveBoundary,
  dropClause,
  dropCall,
  forceCondition,
  dropNullCheck,
  changePattern,
  dropStatement,
  swapOperator,
  forceComparison,
  swapCall,
  changeLiteral,
  negateCondition,
  returnConstant,
];
