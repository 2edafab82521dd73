package fleet

import (
	"context"
	"time"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// An Update is one entry of a stack's history, with what it did to the state.
type Update struct {
	// Source is its checkpoint.
	Source
	// Summary has the Kind "current" for the stack's present state.
	pulumi.Summary
	// Number is that of its version in Pulumi Cloud.
	Number     int
	Time       time.Time
	CLIVersion string
	Resources  int
	Errors     int
	Err        error // why the checkpoint could not be read
	// Unfinished is set if the state has pending operations, or an update still holds the stack.
	Unfinished bool
	// FollowsKilled is set if an update that left no history has run since the last one that did.
	FollowsKilled bool

	// Before is the last update before this one whose checkpoint can be read, or nil.
	Before     *Update
	Introduced []doctor.Finding // warnings and errors that Before did not have
	Resolved   int              // how many of Before's are gone
	// Deleted are the URNs that Before had, and that this update has deleted.
	Deleted []string
	// Drops are the entries that Before had, and whose objects this update may not have deleted.
	Drops []*Drop
	// Damaged are the URNs that Before had, and that still have an error from this update.
	Damaged []string

	started time.Time
	// existed holds those URNs of Introduced that Before had.
	existed map[string]bool
	// renamed is set if the checkpoint has an earlier name of the stack.
	renamed bool
}

const currentKind = "current"

// IsCurrent reports whether this is the stack's present state, and no update.
func (u *Update) IsCurrent() bool { return u.Kind == currentKind }

func (u *Update) isHealthy() bool {
	return u.Err == nil && u.Errors == 0 && u.Resources > 0 && !u.Unfinished
}

// A History is a stack's updates, oldest first. The last is the current state.
type History struct {
	Stack   suggest.Stack
	Updates []*Update
	// Unread counts the older updates that are left out.
	Unread int
	// Healthy is the last checkpoint that has resources and no error, and is not of an unfinished update, or nil.
	Healthy *Update

	place store.Place
	files store.Stored
}

// Current returns the stack's present state.
func (h *History) Current() *Update { return h.Updates[len(h.Updates)-1] }

// Examine fills in what each update did.
//
// It scans the checkpoints oldest first, and compares each with the one before. Then it goes back through the updates
// to find which of their damage the stack still has. Only three states are in memory at a time: the current one, and
// those before and after an update.
func (sc Scanner) Examine(ctx context.Context, h *History) error {
	walk := historyWalk{Scanner: sc, History: h, open: newOpenDrops()}
	walk.current, _ = h.Current().Load(ctx) // a failure is reported by the last turn of the loop
	walk.fullName = h.Current().FullName(walk.current)
	for i, update := range h.Updates {
		update.Err = walk.examine(ctx, update)
		if err := ctx.Err(); err != nil {
			return err
		}
		if update.isHealthy() {
			h.Healthy = update
		}
		sc.reportProgress(i+1, len(h.Updates))
	}
	h.markDamaged(walk.last)
	h.markMoved()
	return nil
}
