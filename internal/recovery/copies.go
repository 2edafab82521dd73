package recovery

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// A Copy is a file that may hold an earlier state of the stack.
type Copy struct {
	store.Copy
	Status CopyStatus
	// Problem says why an unusable copy is so.
	Problem   string
	Resources int

	state          *snapshot.Snapshot
	hasEarlierName bool
	// successor is looked for only in the chosen copy, as that reads every other stack.
	successor fleet.Successor
}

// A CopyStatus is what a copy was found to be.
type CopyStatus string

// The statuses.
const (
	Chosen   CopyStatus = "chosen"
	Whole    CopyStatus = "whole"
	Unusable CopyStatus = "unusable"
	NotRead  CopyStatus = "not-read" // it is older than a whole one
)

// inPlace is the kind of the stack's own file, where that is whole and only has the wrong form.
const inPlace store.CopyKind = "in-place"

// chooseCopy lists the stack's copies, and returns the newest whole one, or nil. own is its own file, or nil.
func (p *planner) chooseCopy(own *store.Copy) *Copy {
	files := p.files.Copies()
	if own != nil {
		files = append(files, *own)
	}
	if path := p.preparedFile(); path != "" {
		files = slices.Insert(files, 0, store.Copy{Kind: prepared, Path: path, Time: store.ModifiedAt(path)})
	}
	var newest *Copy
	var undated []*Copy
	for _, file := range slices.Backward(files) {
		c := &Copy{Copy: file, Status: NotRead}
		p.Copies = append(p.Copies, c)
		switch {
		case !c.IsDated():
			undated = append(undated, c)
		case newest == nil && p.read(c):
			newest = c
		}
	}
	newest = p.newestOf(undated, newest)
	if newest != nil && newest.Kind != inPlace {
		newest.successor = fleet.FindSuccessor(p.files, newest.state)
	}
	return newest
}

// newestOf reads the copies without a time in their name, and weighs them against the newest other, which may be nil.
func (p *planner) newestOf(undated []*Copy, newest *Copy) *Copy {
	slices.SortStableFunc(undated, func(a, b *Copy) int { return a.Time.Compare(b.Time) })
	for _, c := range undated {
		switch {
		case !p.read(c):
		case c.Kind == prepared && newest != nil && !isSameStack(c.state, newest.state):
			c.Status, c.Problem = Unusable, "it is of another stack with this name"
		case newest == nil || c.supersedes(newest):
			newest = c
		}
	}
	return newest
}

// read reports whether a copy is a whole state of the stack, and records why not.
func (p *planner) read(c *Copy) bool {
	s, err := readState(c.Path)
	if err == nil {
		c.state, c.Resources = s, len(s.Resources)
		err = p.checkOwn(c)
	}
	if errors.Is(err, jsonscan.ErrEmpty) {
		err = errors.New("it is empty")
	}
	if err != nil {
		c.Status, c.Problem, c.state = Unusable, err.Error(), nil
		return false
	}
	c.Status = Whole
	return true
}

func readState(path string) (*snapshot.Snapshot, error) {
	data, err := safefile.Read(path)
	if err != nil {
		return nil, err
	}
	s, err := snapshot.Parse(data)
	return s, snapshot.Cause(err)
}

func (p *planner) checkOwn(c *Copy) error {
	owner := store.PlaceOf(c.state)
	// A rename takes the history along, as it is.
	c.hasEarlierName = c.Kind == store.HistoryCopy && p.place.IsLaterNameOf(c.state)
	isAfterUpdate := c.Kind == store.HistoryCopy || c.Kind == store.BackupCopy
	switch {
	case len(c.state.Resources) == 0 && !isAfterUpdate: // as when the stack was created, and not by a destroy
		return errors.New("it has no resources")
	case owner.Other(p.place) && !c.hasEarlierName:
		return fmt.Errorf("it is the state of %s", owner)
	case c.state.AllSecretsNull():
		return errors.New("every secret in it is null")
	}
	return nil
}

// supersedes reports whether a copy without a time in its name holds a later state than another.
//
// The time of a file says little, as a backend is often a copy itself. So the times of the states decide: each write
// of an update sets that, while an import or a state command keeps it.
func (c *Copy) supersedes(other *Copy) bool {
	switch c.state.WrittenAt().Compare(other.state.WrittenAt()) {
	case 1:
		return true
	case 0:
		isSame := diff.Digest(c.state) == diff.Digest(other.state) && len(c.state.Pending) == len(other.state.Pending)
		return (!isSame || c.Kind == inPlace) && !c.Time.Before(other.Time)
	}
	// An older state in a later file was imported on purpose, if the backend's files still have their own times.
	const moment = time.Second
	hasOwnTime := other.IsDated() && store.ModifiedAt(other.Path).Sub(other.Time).Abs() < moment
	return c.Kind == store.PreviousWrite && hasOwnTime && c.Time.Sub(other.Time) > moment
}

var origins = map[store.CopyKind]string{
	store.PreviousWrite: "the write before the last",
	store.HistoryCopy:   "what an update left in the history",
	store.BackupCopy:    "the backup after an update",
	store.RetainedCopy:  "a retained checkpoint",
	store.OtherVariant:  "the checkpoint under another compression",
	inPlace:             "the stack's own file",
	prepared:            "what an earlier recovery has prepared",
}

func (c *Copy) describe() string {
	return fmt.Sprintf("The newest whole state is %s. It has %s, and was last updated at %s.",
		origins[c.Kind], words.Count(c.Resources, "resource"), c.state.WrittenAt().UTC().Format(time.RFC3339))
}
