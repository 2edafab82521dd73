package edit

import (
	"errors"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// MissingPending returns the pending operations of from that s has no record of.
func MissingPending(from, s *snapshot.Snapshot) []*snapshot.Resource {
	isRecorded := map[string]bool{}
	key := func(op *snapshot.Resource) string { return op.Operation + "\x00" + op.ID + "\x00" + string(op.URN) }
	for _, op := range s.Pending {
		isRecorded[key(op)] = true
	}
	return filter(from.Pending, func(op *snapshot.Resource) bool { return !isRecorded[key(op)] })
}

// takePending adds the records of the older state's pending operations to those of the current one.
func (g *graft) takePending() error {
	missing := MissingPending(g.From, g.State)
	if !g.Pending || len(missing) == 0 {
		return nil
	}
	if holdsCiphertext(missing) && !haveSameKey(g.From, g.State) {
		return errors.New("the pending operations hold secrets that are encrypted under another key than this state's")
	}
	var edits []snapshot.Edit
	for _, op := range missing {
		edits = append(edits, snapshot.AddPending(op))
	}
	g.notef("This takes the records of %s.", words.Count(len(missing), "pending operation"))
	return g.edit(edits...)
}
