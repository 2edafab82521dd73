package commit

import (
	"context"
	"errors"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
)

// ErrNoProgram says that no preview can run here, whatever the state.
var ErrNoProgram = errors.New("the change cannot be verified")

// A Previewer previews the stack that is being changed.
type Previewer interface {
	// Check returns ErrNoProgram if it can tell as much without a preview.
	Check() error
	// Preview returns the steps that create, replace or delete a resource.
	Preview(ctx context.Context) ([]Step, error)
}

// A Step is what a preview would do to one resource.
type Step struct {
	URN    snapshot.URN
	Action string // Create, "replace" or "delete"
	// Object is set if the resource is a cloud object, and not a component or a provider.
	Object bool
}

// Create is the action that makes a resource that the state does not have.
const Create = "create"

// A Verification is how the previews before and after a change differ.
type Verification struct {
	// Compared is false if there was no preview before the change. Every step is then in Still.
	Compared bool
	// Gone, Still and New are replacements and deletions. Gone and New also have the creates of objects that only one
	// of the previews has: an object that the state no longer knows of would be made a second time.
	Gone, Still, New []Step
	// Lost are the steps that create or replace an object whose entry the state has lost.
	Lost []Step
	// Broken says why the preview no longer runs.
	Broken error
}

// Failed reports whether the next update would do harm that the change brought about or left in place.
func (v *Verification) Failed() bool { return v != nil && (v.worse() || len(v.Lost) > 0) }

func (v *Verification) worse() bool { return v.Broken != nil || len(v.New) > 0 }

func (c *commit) takeBaseline(ctx context.Context) (err error) {
	c.baseline, err = c.policy.Previewer.Preview(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, ErrNoProgram):
		return err
	case err != nil: // often for the very fault that the change repairs
		c.NoBaseline = err
		c.notify(BaselineFailed, c.Receipt)
	}
	return nil
}

func (c *commit) verify(ctx context.Context) error {
	steps, err := c.policy.Previewer.Preview(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && c.NoBaseline != nil:
		return fmt.Errorf("the second preview cannot run either: %w", err)
	case err != nil:
		c.Verification = &Verification{Compared: true, Broken: err}
	default:
		c.Verification = c.compare(steps)
	}
	c.notify(Verified, c.Receipt)
	if !c.Verification.worse() {
		return nil
	}
	return c.rollBack(ctx)
}

func (c *commit) compare(after []Step) *Verification {
	v := &Verification{Compared: c.NoBaseline == nil}
	inBefore, inAfter, lost := setOf(c.baseline), setOf(after), c.lostEntries()
	for _, step := range after {
		isNew := v.Compared && !inBefore[step]
		switch {
		case step.Action == Create && (!isNew || !step.Object):
		case isNew:
			v.New = append(v.New, step)
		default:
			v.Still = append(v.Still, step)
		}
		if lost[step.URN] && step.Object && !isNew && step.Action != "delete" {
			v.Lost = append(v.Lost, step)
		}
	}
	for _, step := range c.baseline {
		if !inAfter[step] && (step.Action != Create || step.Object) {
			v.Gone = append(v.Gone, step)
		}
	}
	return v
}

func setOf(steps []Step) map[Step]bool {
	set := make(map[Step]bool, len(steps))
	for _, step := range steps {
		set[step] = true
	}
	return set
}

// lostEntries returns the URNs that the original had or linked to, and for which the result has no object.
func (c *commit) lostEntries() map[snapshot.URN]bool {
	lost := map[snapshot.URN]bool{}
	if c.Before == nil {
		return lost
	}
	note := func(urn snapshot.URN) {
		if now := c.After.Live(urn); now == nil || !now.Custom {
			lost[urn] = true
		}
	}
	for _, r := range c.Before.Resources {
		if r.IsManaged() && !r.Delete && !r.PendingReplacement {
			note(r.URN)
		}
		for _, link := range r.Links {
			if link.Target == nil && link.Kind.Verified() {
				note(link.URN)
			}
		}
	}
	return lost
}

// rollBack cannot be interrupted: that would leave a state that is known to be worse.
func (c *commit) rollBack(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	err := c.store.Replace(ctx, c.imported, c.held)
	if err == nil {
		if _, err = c.readBack(ctx, c.Before); err == nil {
			c.Outcome = RolledBack
			return nil
		}
		err = store.Uncertain(err)
	}
	if errors.Is(err, store.ErrUncertain) {
		c.Outcome = Uncertain
	}
	return fmt.Errorf("the change made the preview worse, and the rollback failed: %w", err)
}
