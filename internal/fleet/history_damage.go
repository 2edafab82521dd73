package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/provider/identity"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// A findingKey identifies a finding from one checkpoint to the next.
type findingKey struct{ check, urn, path string }

func keyOf(f doctor.Finding) findingKey { return findingKey{f.Check, f.URN, f.Path} }

// A checkpoint is what is remembered of one state to compare the next with.
type checkpoint struct {
	path     string
	state    *snapshot.Snapshot
	urns     []string                       // of the live resources, without default providers
	findings map[findingKey]doctor.Severity // the warnings and errors
}

func readState(path string) (*snapshot.Snapshot, error) {
	data, err := safefile.Read(path)
	if err != nil {
		return nil, err
	}
	return snapshot.Parse(data)
}

// examine fills in what an update did, and returns the checkpoint to compare the next update with. That is still
// before if this one cannot be read. current is the stack's present state, or nil if that cannot be read.
func (sc Scanner) examine(u *Update, before checkpoint, current *snapshot.Snapshot) (checkpoint, error) {
	s, err := readState(u.Path)
	if err != nil {
		return before, err
	}
	u.Before, u.Resources = before.path, len(s.Resources)
	u.Version = cmp.Or(u.Version, strings.Clone(s.Section("manifest").Get("version").Text()))
	if u.Time.IsZero() {
		u.Time = store.ModifiedAt(u.Path)
	}
	u.findDropped(before, s, current)

	findings, _ := sc.Config.Apply(sc.findingsAt(Source{Path: u.Path}.Locate(s), s))
	detach(findings)
	after := newCheckpoint(u.Path, s, findings)
	u.compareFindings(findings, before, after)
	return after, nil
}

func newCheckpoint(path string, s *snapshot.Snapshot, findings []doctor.Finding) checkpoint {
	c := checkpoint{path: path, state: s, findings: map[findingKey]doctor.Severity{}}
	for _, r := range s.Resources {
		if !r.Delete && !r.IsDefaultProvider() {
			c.urns = append(c.urns, strings.Clone(string(r.URN)))
		}
	}
	for _, f := range findings {
		if f.Severity > doctor.Note {
			c.findings[keyOf(f)] = f.Severity
		}
	}
	return c
}

// compareFindings records which of the findings after an update are new or worse, and how many it resolved.
func (u *Update) compareFindings(findings []doctor.Finding, before, after checkpoint) {
	hasNewFinding := map[string]bool{}
	for _, f := range findings {
		if f.Severity == doctor.Error {
			u.Errors++
		}
		if f.Severity > doctor.Note && f.Severity > before.findings[keyOf(f)] {
			u.Introduced = append(u.Introduced, f)
			hasNewFinding[f.URN] = true
		}
	}
	u.existed = map[string]bool{}
	for _, urn := range before.urns {
		if hasNewFinding[urn] {
			u.existed[urn] = true
		}
	}
	for key := range before.findings {
		if _, remains := after.findings[key]; !remains {
			u.Resolved++
		}
	}
}

// findDropped sorts the URNs that are gone after an update into those that were renamed and those that were dropped.
func (u *Update) findDropped(before checkpoint, after, current *snapshot.Snapshot) {
	stays := func(urn string) bool { return after.Live(snapshot.URN(urn)) != nil }
	gone := slices.DeleteFunc(slices.Clone(before.urns), stays)
	if len(gone) == 0 {
		return
	}
	renames := diff.Renames(before.state, after)
	for _, urn := range gone {
		if _, renamed := renames[snapshot.URN(urn)]; renamed {
			u.needNoRestore = append(u.needNoRestore, urn)
		} else {
			u.Dropped = append(u.Dropped, urn)
		}
	}
	if len(u.Dropped) == 0 || current == nil {
		return
	}
	trail := identity.NewTrail(before.state, current)
	for _, urn := range u.Dropped {
		if holder, _ := trail.Holder(before.state.Live(snapshot.URN(urn))); holder != nil {
			u.needNoRestore = append(u.needNoRestore, urn)
		}
	}
}

// markOutstanding fills in Lacking and Damaged. It goes from the newest update to the oldest, so that damage which
// was done more than once is listed under the latest update that did it. It uses up current.findings.
func (h *History) markOutstanding(current checkpoint) {
	settled := map[string]bool{} // URNs that are present, need no restore, or are listed already
	for _, urn := range current.urns {
		settled[urn] = true
	}
	for _, u := range slices.Backward(h.Updates) {
		for _, urn := range u.needNoRestore {
			settled[urn] = true
		}
		for _, urn := range u.Dropped {
			if !settled[urn] {
				settled[urn] = true
				u.Lacking = append(u.Lacking, urn)
			}
		}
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
