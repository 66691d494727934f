import { InputError } from '../../model/input-error';
import { NONE } from '../../model/profile';
import { NO_ID, type V8Profile } from './v8-profile';

/** V8 counts ids up from 1. Ids spread wider than this go in a `Map`, not an array. */
const SMALL_IDS_PER_NODE = 2;

/** The shape of a profile's call tree, checked. Nodes are named by their row. */
export class NodeTree {
  readonly parent: Int32Array;
  readonly isCaller: Uint8Array;
  /**
   * The rows with each parent before its children. `null` if they already are, as V8 writes them.
   */
  private readonly parentsFirst: Int32Array | null;
  private hasLateParent = false;
  private readonly rowOfSmallId: Int32Array;
  private readonly rowOfOtherId = new Map<number, number>();
  private readonly ids: Int32Array;

  constructor(profile: V8Profile) {
    this.ids = profile.nodeId.toArray();
    this.rowOfSmallId = new Int32Array(SMALL_IDS_PER_NODE * this.ids.length).fill(NONE);
    this.parent = new Int32Array(this.ids.length).fill(NONE);
    this.isCaller = new Uint8Array(this.ids.length);
    this.indexIds();
    const sharedChild = this.linkChildren(profile);
    this.linkParents(profile.parentId.toArray());
    this.parentsFirst = this.hasLateParent ? this.sortParentsFirst() : null;
    if (sharedChild !== NONE) {
      throw damaged(`gives node ${this.ids[sharedChild]} two callers`);
    }
  }

  get hasSeveralRoots(): boolean {
    return this.parent.includes(NONE, this.parent.indexOf(NONE) + 1);
  }

  /** The node at that place in an order that has each parent before its children. */
  nodeAt(place: number): number {
    return this.parentsFirst ? this.parentsFirst[place] : place;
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
    const { parent } = this;
    const childIds = profile.childId.toArray();
    const childrenEnd = profile.childrenEnd.toArray();
    let sharedChild = NONE;
    let link = 0;
    for (let row = 0; row < parent.length; row++) {
      for (; link < childrenEnd[row]; link++) {
        const child = this.rowOf(childIds[link]);
        if (child !== NONE) {
          sharedChild = parent[child] === NONE || parent[child] === row ? sharedChild : child;
          this.link(row, child);
        }
      }
    }
    return sharedChild;
  }

  private linkParents(parentIds: Int32Array): void {
    for (let row = 0; row < parentIds.length; row++) {
      const caller = parentIds[row] === NO_ID ? NONE : this.rowOf(parentIds[row]);
      if (caller !== NONE && this.parent[row] === NONE) {
        this.link(caller, row);
      }
    }
  }

  private link(caller: number, child: number): void {
    this.parent[child] = caller;
    this.isCaller[caller] = 1;
    if (caller >= child) {
      this.hasLateParent = true;
    }
  }

  private sortParentsFirst(): Int32Array {
    const { parent } = this;
    const order = new Int32Array(parent.length);
    // Climb from each node towards the root, marking the nodes on the way with the climb's number.
    // Meeting an earlier climb's mark ends the climb; meeting its own means that there is a cycle.
    const climbOf = new Int32Array(parent.length);
    let placed = 0;
    for (let foot = 0; foot < parent.length; foot++) {
      const first = placed;
      let row = foot;
      for (; row !== NONE && climbOf[row] === 0; row = parent[row]) {
        climbOf[row] = foot + 1;
        order[placed++] = row;
      }
      if (row !== NONE && climbOf[row] === foot + 1) {
        throw damaged(`has a cycle through node ${this.ids[row]}`);
      }
      if (placed - first > 1) {
        order.subarray(first, placed).reverse();
      }
    }
    return order;
  }
}

function damaged(fault: string): InputError {
  return new InputError(`The profile's call tree ${fault}, so it is damaged; record it again.`);
}
