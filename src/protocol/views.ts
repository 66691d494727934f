export type * from '../analysis/view-types';
export type * from '../analysis/compare/comparison-types';
