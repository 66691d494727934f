export type * from '../analysis/view-types';
export type * from '../analysis/comparison-types';
