package fleet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/pending"
)

// A findingKey identifies a finding from one checkpoint to the next.
type findingKey struct{ check, urn, path string }

func keyOf(f doctor.Finding) findingKey { return findingKey{f.Check, f.URN, f.Path} }

// A checkpoint is what is remembered of one state to compare the next with.
type checkpoint struct {
	update   *Update
	state    *snapshot.Snapshot
	findings map[findingKey]doctor.Severity // the warnings and errors
}

// A historyWalk goes through a history, oldest first.
type historyWalk struct {
	Scanner
	*History
	// current is the stack's present state, or nil if that cannot be read.
	current *snapshot.Snapshot
	// last is the latest checkpoint so far that could be read.
	last     checkpoint
	open     openDrops
	fullName string // of the stack
}

func (w *historyWalk) examine(ctx context.Context, u *Update) (err error) {
	s := w.current
	if !u.IsCurrent() || s == nil {
		if s, err = u.Load(ctx); err != nil {
			return err
		}
	}
	placement := u.Locate(s)
	if u.renamed = !u.IsCurrent() && w.place.IsLaterNameOf(s); u.renamed {
		if s, err = w.place.Restack(s); err != nil {
			return err
		}
	}
	u.Before, u.Resources = w.last.update, len(s.Resources)
	u.CLIVersion = cmp.Or(u.Environment["pulumi.version"], strings.Clone(s.Section("manifest").Get("version").Text()))
	u.Unfinished = u.Unfinished || pending.Interrupts(s)
	if u.Before != nil {
		w.open.settle(w.last.state, s, u)
		u.findDrops(w.last.state, s, w.current)
		w.open.add(u.Drops)
	}
	findings, _ := w.Config.For(w.fullName).Apply(w.findingsAt(placement, s, nil))
	detach(findings)
	after := newCheckpoint(u, s, findings)
	u.compareFindings(findings, w.last, after)
	w.last = after
	return nil
}

func newCheckpoint(u *Update, s *snapshot.Snapshot, findings []doctor.Finding) checkpoint {
	c := checkpoint{update: u, state: s, findings: map[findingKey]doctor.Severity{}}
	for _, f := range findings {
		if f.Severity > doctor.Note {
			c.findings[keyOf(f)] = f.Severity
		}
	}
	return c
}

// compareFindings records which of the findings after an update are new or worse, and how many it resolved.
func (u *Update) compareFindings(findings []doctor.Finding, before, after checkpoint) {
	u.existed = map[string]bool{}
	for _, f := range findings {
		if f.Severity == doctor.Error {
			u.Errors++
		}
		if f.Severity > doctor.Note && f.Severity > before.findings[keyOf(f)] {
			u.Introduced = append(u.Introduced, f)
			u.existed[f.URN] = before.had(snapshot.URN(f.URN))
		}
	}
	for key := range before.findings {
		if _, remains := after.findings[key]; !remains {
			u.Resolved++
		}
	}
}

func (c checkpoint) had(urn snapshot.URN) bool {
	return c.state != nil && c.state.Live(urn) != nil && !c.state.Live(urn).IsDefaultProvider()
}

// markDamaged fills in Damaged. It goes from the newest update to the oldest, so that damage which was done more than
// once is listed under the latest update that did it. It uses up current.findings.
func (h *History) markDamaged(current checkpoint) {
	for _, u := range slices.Backward(h.Updates) {
		for _, f := range u.Introduced {
			if current.findings[keyOf(f)] == doctor.Error && u.existed[f.URN] {
				u.Damaged = append(u.Damaged, f.URN)
			}
			delete(current.findings, keyOf(f))
		}
		slices.Sort(u.Damaged)
		u.Damaged = slices.Compact(u.Damaged)
	}
}
