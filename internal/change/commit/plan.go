// Package commit is the one path by which a state is changed, in a file or a live stack.
//
// Plan makes every refusal and changes nothing, so a dry run and a real one share it. Commit then backs up, writes,
// reads back and verifies, and returns what happened as data. Flags and advice are the caller's business.
package commit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/guard"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/store"
)

// The refusals that a user can do something about.
var (
	ErrNullSecrets = errors.New("every secret in the state is null (secret-null), so importing it would destroy them")
	ErrPending     = errors.New("it has pending operations, which import would discard")
	ErrRefused     = errors.New("the result has errors for which Pulumi refuses a state, so it cannot be imported")
	ErrNotInPlace  = errors.New("it is a backend's checkpoint or is compressed, and the result is a plain export, " +
		"so it is not rewritten in place")
	ErrOverCheckpoint = errors.New("the output is a backend's checkpoint, which an export cannot replace")
	ErrPlaintext      = errors.New("the result has a secret in plain text, which a checkpoint would keep unencrypted")
)

// A Policy is what the user has said about a change.
type Policy struct {
	// Evidence is what a scan of this state is given, so that the guard sees what a scan would.
	Evidence         doctor.Options
	AllowNullSecrets bool
	DropPending      bool
	// AsCheckpoint has a file get the form that a backend stores.
	AsCheckpoint bool
	// Previewer, if set, verifies a change to a live stack.
	Previewer Previewer
}

// An Edit is a state, and what an operation made of it.
type Edit struct {
	Original      []byte // that Before was parsed from
	Before, After *snapshot.Snapshot
	// InPlace says that the store is the one that Original was read from.
	InPlace bool
	// Findings are those of After. Plan scans for them, unless Scanned says that the caller has.
	Findings []doctor.Finding
	Scanned  bool
}

// A Change is a result for one store that has passed the guard.
type Change struct {
	// Before is nil for an import over a checkpoint that cannot be read.
	Before, After *snapshot.Snapshot
	// Findings are those of After, as no configuration has touched them.
	Findings []doctor.Finding
	// Refusal says why the change will not be written. It can be shown all the same.
	Refusal error
	// MakesPrivate is set if the result puts secrets in plain text into a file, which is then closed to others.
	MakesPrivate bool

	store        store.Store
	policy       Policy
	held, export []byte
	needed       bool
	// mayEmpty is set for the last state of a stack that was destroyed before its checkpoint broke.
	mayEmpty bool
}

// Plan puts an edit before the guard, and works out whether the store would take it. An error is the guard's:
// the result is wrong, wherever it might go.
func Plan(ctx context.Context, edit Edit, to store.Store, policy Policy) (*Change, error) {
	if !edit.Scanned {
		edit.Findings = guard.Scan(edit.After, policy.Evidence)
	}
	if err := guard.Check(edit.Before, edit.After, edit.Findings, policy.Evidence); err != nil {
		return nil, err
	}
	c := &Change{Before: edit.Before, After: edit.After, Findings: edit.Findings, store: to, policy: policy}
	if to.Live() {
		c.held, c.needed = edit.Original, c.Edited()
		c.Refusal = c.planLive()
	} else {
		c.needed = true
		c.Refusal = c.planFile(ctx, edit)
	}
	return c, nil
}

// Edited reports whether the result means something else than the original.
func (c *Change) Edited() bool { return c.After != c.Before }

// Needed reports whether there is anything to write. A file may need it without an edit, to become a plain export.
func (c *Change) Needed() bool { return c.needed }

// prepare makes the refusals that hold for any store.
func (c *Change) prepare() (err error) {
	if c.After.Redacted {
		return snapshot.ErrRedacted
	}
	if !c.policy.AllowNullSecrets && c.hasNullSecrets() {
		return ErrNullSecrets
	}
	switch {
	case c.mayEmpty && len(c.After.Resources) == 0:
		c.export = c.After.EmptyExport()
	case c.policy.AsCheckpoint:
		c.export, err = c.After.AsCheckpoint(c.checkpointName())
	default:
		c.export, err = c.After.Export()
	}
	return cmp.Or(err, c.store.Check())
}

// checkpointName keeps the name that a checkpoint has, which in a legacy backend has no project.
func (c *Change) checkpointName() string {
	name := c.After.CheckpointName()
	if name == "" || store.PlaceOfName(name).Other(store.PlaceOf(c.After)) {
		return store.PlaceOf(c.After).DIYName()
	}
	return name
}

// hasNullSecrets looks at the original too: one good secret in the result must not hide that the others are lost.
func (c *Change) hasNullSecrets() bool {
	return guard.HasNullSecrets(c.Findings) || c.Before != nil && c.Before.AllSecretsNull()
}

func (c *Change) planLive() error {
	if !c.needed {
		return nil
	}
	if err := c.prepare(); err != nil {
		return err
	}
	switch {
	case c.Before != nil && len(c.Before.Pending) > 0 && !c.policy.DropPending:
		return ErrPending
	case guard.Refused(c.After, c.Findings):
		return ErrRefused
	case c.policy.Previewer != nil:
		return c.policy.Previewer.Check()
	}
	return nil
}

func (c *Change) planFile(ctx context.Context, edit Edit) error {
	if c.After.Redacted { // before the refusals that suggest another way to write it
		return snapshot.ErrRedacted
	}
	if c.policy.AsCheckpoint {
		return c.planCheckpoint(ctx, edit)
	}
	if edit.InPlace && !edit.Before.Rewritable() {
		return ErrNotInPlace
	}
	if err := c.prepare(); err != nil {
		return err
	}
	var exposed map[string]bool // the secrets that the file has in plain text already
	if edit.InPlace {
		c.held, exposed = edit.Original, plaintexts(c.Before)
		c.needed = !bytes.Equal(c.held, c.export)
	} else if err := c.readOutput(ctx); err != nil {
		return err
	}
	if file, isFile := c.store.(store.File); isFile && addsTo(exposed, plaintexts(c.After)) {
		file.Private, c.MakesPrivate = true, len(c.held) > 0
		c.store = file
	}
	return nil
}

// planCheckpoint is stricter than planFile, as no import stands between the result and the stack.
func (c *Change) planCheckpoint(ctx context.Context, edit Edit) (err error) {
	var exposed map[string]bool
	if edit.Before.Checkpoint {
		exposed = plaintexts(edit.Before)
	}
	switch {
	case edit.InPlace && jsonscan.Compressed(edit.Original):
		return errors.New("it is compressed, so it is not rewritten in place; use -o FILE")
	case addsTo(exposed, plaintexts(c.After)):
		return ErrPlaintext
	}
	if err := c.prepare(); err != nil {
		return err
	}
	if edit.InPlace {
		c.held, c.needed = edit.Original, !bytes.Equal(edit.Original, c.export)
		return nil
	}
	if c.held, err = c.store.Read(ctx); err != nil {
		return fmt.Errorf("reading the output file: %w", err)
	}
	// What it holds may be newer work, and only an import compares that.
	if held, err := snapshot.Parse(c.held); err == nil && held.Checkpoint && len(held.Resources) > 0 {
		return errors.New("the output is another checkpoint that has resources; edit that one itself with --write")
	}
	return nil
}

// readOutput reads what the result will replace, where that is not the original.
func (c *Change) readOutput(ctx context.Context) error {
	held, err := c.store.Read(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("reading the output file: %w", err)
	case isCheckpoint(held):
		return ErrOverCheckpoint
	case len(held) > 0: // an empty file, as mktemp makes, needs no backup
		c.held = held
	}
	return nil
}

func isCheckpoint(data []byte) bool {
	hasItsKeys := bytes.Contains(data, []byte(`"latest":`)) || bytes.Contains(data, []byte(`"checkpoint"`))
	if !hasItsKeys && !jsonscan.Compressed(data) {
		return false // without the cost of parsing it
	}
	s, err := snapshot.Parse(data)
	return err == nil && s.Checkpoint
}

// plaintexts returns the secrets that a state holds in plain text, as JSON.
func plaintexts(s *snapshot.Snapshot) map[string]bool {
	found := map[string]bool{}
	for _, r := range s.All {
		for _, mark := range r.Marks {
			if text := r.Marked(mark).Get("plaintext"); mark.Kind == jsonscan.Special && text.Exists() {
				found[text.Raw] = true
			}
		}
	}
	return found
}

func addsTo(known, texts map[string]bool) bool {
	for text := range texts {
		if !known[text] {
			return true
		}
	}
	return false
}

// Undoable reports whether the guarded import would take the original back. If not, only a forced one does.
// fixed are the findings that the edit was made to repair, if it was a repair; they save a scan.
func (c *Change) Undoable(fixed []doctor.Finding) bool {
	if c.Before == nil || len(c.Before.Resources) == 0 {
		return false
	}
	findings := slices.Concat(fixed, c.Findings)
	if fixed == nil {
		// No evidence is needed: it bears only on generated names, which never stop an import.
		findings = guard.Scan(c.Before, doctor.Options{})
	}
	return !guard.Refused(c.Before, findings) && !guard.HasNullSecrets(findings) &&
		!store.PlaceOf(c.Before).Other(store.PlaceOf(c.After))
}
