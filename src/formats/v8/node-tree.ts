import { InputError } from '../../model/input-error';
import { NONE } from '../../model/profile';
import { NO_ID, type V8Profile } from './v8-profile';

/** V8 counts ids up from 1. Ids spread wider than this go in a `Map`, not an array. */
const SMALL_IDS_PER_NODE = 2;

/** The shape of a profile's call tree, checked. Nodes are named by their row. */
export class NodeTree {
  readonly parent: Int32Array;
  readonly parentsFirst: Int32Array;
  readonly isCaller: Uint8Array;
  private readonly rowOfSmallId: Int32Array;
  private readonly rowOfOtherId = new Map<number, number>();
  private readonly ids: Int32Array;

  constructor(profile: V8Profile) {
    this.ids = profile.nodeId.toArray();
    this.rowOfSmallId = new Int32Array(SMALL_IDS_PER_NODE * this.ids.length).fill(NONE);
    this.parent = new Int32Array(this.ids.length).fill(NONE);
    this.parentsFirst = new Int32Array(this.ids.length);
    this.isCaller = new Uint8Array(this.ids.length);
    this.indexIds();
    const sharedChild = this.linkChildren(profile);
    this.linkParents(profile.parentId.toArray());
    this.sortParentsFirst();
    if (sharedChild !== NONE) {
      throw damaged(`gives node ${this.ids[sharedChild]} two callers`);
    }
  }

  get hasSeveralRoots(): boolean {
    return this.parent.includes(NONE, this.parent.indexOf(NONE) + 1);
  }

  /** `NONE` if no node has that id. */
  rowOf(id: number): number {
    const { rowOfSmallId } = this;
    return id >= 0 && id < rowOfSmallId.length
      ? rowOfSmallId[id]
      : (this.rowOfOtherId.get(id) ?? NONE);
  }

  private indexIds(): void {
    const { ids, rowOfSmallId } = this;
    for (let row = 0; row < ids.length; row++) {
      const id = ids[row];
      if (this.rowOf(id) !== NONE) {
        throw damaged(`has two nodes with the id ${id}`);
      }
      if (id >= 0 && id < rowOfSmallId.length) {
        rowOfSmallId[id] = row;
      } else {
        this.rowOfOtherId.set(id, row);
      }
    }
  }

  /** Gives a node that two others list as their child, or `NONE`. */
  private linkChildren(profile: V8Profile): number {
    const { parent, isCaller } = this;
    const childIds = profile.childId.toArray();
    const childrenEnd = profile.childrenEnd.toArray();
    let sharedChild = NONE;
    for (let row = 0, link = 0; row < parent.length; row++) {
      for (; link < childrenEnd[row]; link++) {
        const child = this.rowOf(childIds[link]);
        if (child !== NONE) {
          sharedChild = parent[child] === NONE || parent[child] === row ? sharedChild : child;
          parent[child] = row;
          isCaller[row] = 1;
        }
      }
    }
    return sharedChild;
  }

  private linkParents(parentIds: Int32Array): void {
    for (let row = 0; row < parentIds.length; row++) {
      const caller = parentIds[row] === NO_ID ? NONE : this.rowOf(parentIds[row]);
      if (caller !== NONE && this.parent[row] === NONE) {
        this.parent[row] = caller;
        this.isCaller[caller] = 1;
      }
    }
  }

  private sortParentsFirst(): void {
    const { parent, parentsFirst: order } = this;
    // Each climb marks its nodes with its own number, so meeting that number again is a cycle.
    const climbOf = new Int32Array(parent.length);
    let placed = 0;
    for (let start = 0; start < parent.length; start++) {
      const first = placed;
      let row = start;
      for (; row !== NONE && climbOf[row] === 0; row = parent[row]) {
        climbOf[row] = start + 1;
        order[placed++] = row;
      }
      if (row !== NONE && climbOf[row] === start + 1) {
        throw damaged(`has a cycle through node ${this.ids[row]}`);
      }
      if (placed - first > 1) {
        order.subarray(first, placed).reverse();
      }
    }
  }
}

function damaged(fault: string): InputError {
  return new InputError(`The profile's call tree ${fault}, so it is damaged; record it again.`);
}
