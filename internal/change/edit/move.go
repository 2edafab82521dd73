package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// moveHelp is for the verbs that change URNs.
const moveHelp = "Every reference to a changed URN is updated, and a URN that is already taken is refused. " +
	"Change the program to match before the next update."

// moves holds the parts of the new URN for each selected URN.
type moves map[snapshot.URN]snapshot.URNParts

func (m moves) has(urn snapshot.URN) bool {
	_, found := m[urn]
	return found
}

// checkMovable refuses a selection whose URNs cannot be rewritten.
func (x *run) checkMovable() error {
	for _, r := range x.selected {
		if !r.URN.Valid() {
			return fmt.Errorf("%q is not a valid URN", r.URN)
		}
		if r.URN.IsRoot() {
			return errors.New("the selection includes the stack's root resource, which only restack can change")
		}
	}
	return nil
}

// move gives resources new URNs, and their descendants the URNs that follow from those.
//
// A URN holds the types of the resource's ancestors, so a change of type or parent reaches the whole subtree.
// Parents come before children in a state, so a resource that is selected below another is reached from above first.
func (x *run) move(moved moves) error {
	m := mover{state: x.State, moved: moved, children: childrenOf(x.State), newURNs: map[snapshot.URN]snapshot.URN{}}
	for _, r := range x.State.Resources {
		if moved.has(r.URN) && m.newURNs[r.URN] == "" {
			m.newURNs[r.URN] = moved[r.URN].URN()
			m.moveDescendants(r.URN)
		}
	}
	return x.renameAll(snapshot.RenameBy(m.newURNs))
}

// A mover works out the new URNs of one move.
type mover struct {
	state    *snapshot.Snapshot
	moved    moves
	children map[snapshot.URN][]*snapshot.Resource
	newURNs  map[snapshot.URN]snapshot.URN
}

// moveDescendants records the new URNs below a resource whose own is recorded.
func (m mover) moveDescendants(top snapshot.URN) {
	for queue := []snapshot.URN{top}; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		ancestry := m.newURNs[parent].ChildAncestry()
		if ancestry == parent.ChildAncestry() {
			continue
		}
		for _, child := range m.children[parent] {
			if m.newURNs[child.URN] != "" || !m.follows(child, parent) {
				continue
			}
			parts, selected := m.moved[child.URN]
			if !selected {
				parts = child.URN.Parts()
			}
			parts.Ancestry = ancestry
			m.newURNs[child.URN] = parts.URN()
			queue = append(queue, child.URN)
		}
	}
}

// follows reports whether the child's URN changes with that of the parent. A delete copy may still name the parent
// that its live entry has left, and then the live entry decides.
func (m mover) follows(child *snapshot.Resource, parent snapshot.URN) bool {
	live := m.state.Live(child.URN)
	return child.URN.Valid() && (live == nil || live.Parent == parent)
}

// renameAll rewrites URNs, and refuses to give two of them one new URN.
func (x *run) renameAll(rename func(snapshot.URN) snapshot.URN) error {
	taken := map[snapshot.URN]snapshot.URN{}
	for _, r := range x.State.All {
		to := rename(r.URN)
		if other, clash := taken[to]; clash && other != r.URN {
			return fmt.Errorf("collision: %s and %s would both have the URN %s", other, r.URN, to)
		}
		taken[to] = r.URN
	}
	return x.rewriteURNs(rename)
}

// rewriteURNs rewrites every place where a URN occurs, without a test for collisions.
func (x *run) rewriteURNs(rename func(snapshot.URN) snapshot.URN) error {
	changed := slices.ContainsFunc(x.State.All, func(r *snapshot.Resource) bool { return rename(r.URN) != r.URN })
	if changed {
		x.warnOfCiphertext()
	}
	var err error
	x.State, err = x.State.Renamed(rename)
	return err
}

func (o *Outcome) warnOfCiphertext() {
	if holdsCiphertext(o.State.All) {
		o.caveatf("The state has encrypted secrets, and a reference to a resource inside one cannot be updated. " +
			"If the program keeps such references in secrets, edit an export made with --show-secrets instead.")
	}
}

func holdsCiphertext(resources []*snapshot.Resource) bool {
	for _, r := range resources {
		for _, mark := range r.Marks {
			if r.Marked(mark).Get("ciphertext").Exists() {
				return true
			}
		}
	}
	return false
}
