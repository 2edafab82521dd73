package commit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
)

// An Outcome is what a store holds after a commit.
type Outcome int

// The outcomes.
const (
	Untouched  Outcome = iota // the original, which was never replaced
	Uncertain                 // the original or the result
	Written                   // the result
	RolledBack                // the original again
)

// A Receipt is what a commit has done so far. It is true whether or not the commit ended with an error.
type Receipt struct {
	Outcome Outcome
	// Backup is the path of the original, once it has been saved.
	Backup string
	// Digest is that of the result in a live stack, as it was read back if it could be. An undo expects it.
	Digest string
	// DroppedFields are fields of resources that the user's CLI is too old to keep.
	DroppedFields []string
	// NoBaseline says why the preview before the change could not run.
	NoBaseline error
	// Verification is set once the preview after the change has run, or failed.
	Verification *Verification
}

// An Event is a step after which the next may take minutes, so that the user should hear of it at once.
type Event int

// The events.
const (
	BaselineFailed Event = iota
	BackedUp
	Replaced // and, for a live stack, read back
	Verified
)

// ErrDiffers says that a stack does not hold what was just imported into it.
var ErrDiffers = errors.New("someone else may be changing the stack")

// Commit writes the change. A cancelled ctx stops it, but never in the middle of a write or a rollback.
func (c *Change) Commit(ctx context.Context, notify func(Event, Receipt)) (Receipt, error) {
	if c.Refusal != nil || !c.needed {
		return Receipt{}, c.Refusal
	}
	run := &commit{Change: c, notify: notify}
	err := run.write(ctx)
	return run.Receipt, err
}

// A commit is one Change on its way into its store.
type commit struct {
	*Change
	Receipt
	notify   func(Event, Receipt)
	baseline []Step
	imported []byte // as the stack exports the result
}

func (c *commit) write(ctx context.Context) error {
	verifying := c.store.Live() && c.policy.Previewer != nil
	if verifying {
		if err := c.takeBaseline(ctx); err != nil {
			return err
		}
	}
	if err := c.backUp(ctx); err != nil {
		return err
	}
	if err := c.replace(ctx); err != nil {
		return err
	}
	c.notify(Replaced, c.Receipt)
	if verifying {
		return c.verify(ctx)
	}
	return nil
}

func (c *commit) backUp(ctx context.Context) (err error) {
	if c.held == nil || bytes.Equal(c.held, c.export) || ctx.Err() != nil {
		return ctx.Err()
	}
	if c.Backup, err = c.store.Backup(c.held); err != nil {
		return err
	}
	c.notify(BackedUp, c.Receipt)
	return nil
}

func (c *commit) replace(ctx context.Context) error {
	err := c.store.Replace(ctx, c.held, c.export)
	switch {
	case errors.Is(err, store.ErrUncertain):
		c.Outcome, c.Digest = Uncertain, diff.Digest(c.After)
		return err
	case err != nil:
		return err
	}
	c.Outcome = Written
	if !c.store.Live() {
		return nil
	}
	stored, err := c.readBack(ctx, c.After)
	if err != nil {
		// An undo must not pass for safe on a stack that holds someone else's work.
		c.Digest = diff.Digest(c.After)
		return err
	}
	c.Digest = diff.Digest(stored)
	return nil
}

// readBack checks that the stack holds what was imported. Import writes it afresh, so the test is by meaning.
func (c *commit) readBack(ctx context.Context, want *snapshot.Snapshot) (*snapshot.Snapshot, error) {
	data, err := c.store.Read(context.WithoutCancel(ctx))
	var stored *snapshot.Snapshot
	if err == nil {
		stored, err = snapshot.Parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("reading it back failed: %w", err)
	}
	for _, change := range diff.Stored(want, stored).Changes {
		if change.Kind() != "changed" || slices.ContainsFunc(change.Properties, c.isUnexpected) {
			return nil, fmt.Errorf("it reads back with a difference in %s; %w", change.Resource().URN, ErrDiffers)
		}
	}
	c.imported = data
	return stored, nil
}

// recentFields are the fields that a supported CLI may not know, and then drops.
var recentFields = []string{
	"taint", "replaceWith", "ignoreChanges", "hideDiff", "replaceOnChanges", "replacementTrigger",
	"refreshBeforeUpdate", "viewOf", "resourceHooks", "extensionRef", "snippetID",
}

// isUnexpected reports whether a difference after an import is more than a field that the CLI dropped, and notes
// such a field.
func (c *commit) isUnexpected(d property.Difference) bool {
	if len(d.Path) != 1 || d.New.Exists() || !slices.Contains(recentFields, d.Path[0].Key) {
		return true
	}
	if !slices.Contains(c.DroppedFields, d.Path[0].Key) {
		c.DroppedFields = append(c.DroppedFields, d.Path[0].Key)
	}
	return false
}
