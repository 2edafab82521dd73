package explain

import (
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// tracePendingDeletes adds a cause for each URN whose delete copies, left by earlier updates, would delete objects.
func (t *tracer) tracePendingDeletes() {
	byURN := map[snapshot.URN][]*snapshot.Resource{}
	var urns []snapshot.URN
	explained := t.traceOtherLeftovers()
	for _, r := range t.deleteCopies() {
		if explained[object{r.URN, r.ID}] || !r.IsManaged() || r.RetainOnDelete || r.PendingReplacement {
			continue
		}
		if byURN[r.URN] == nil {
			urns = append(urns, r.URN)
		}
		byURN[r.URN] = append(byURN[r.URN], r)
	}
	for _, urn := range urns {
		t.causes = append(t.causes, t.pendingDeleteCause(urn, byURN[urn]))
	}
}

// An object is one of those that a URN may have in the state.
type object struct {
	urn snapshot.URN
	id  string
}

// traceOtherLeftovers explains the steps that only look like the deletion of a delete copy, and returns their objects.
func (t *tracer) traceOtherLeftovers() map[object]bool {
	explained := map[object]bool{}
	for _, step := range t.Leftovers {
		switch {
		case step.Refreshed || t.Command == preview.RefreshCommand:
			t.addGoneCause(step)
		case !t.isOfLiveEntry(step):
			continue
		case t.Failure == nil && !t.CutShort && t.Summary != nil: // or the run has not come to its replacement
			t.addRemovedCause(step).Message += ". Pulumi deletes it along with a replacement that deletes first, " +
				"and does not count it in the summary"
		}
		explained[object{step.URN, step.Old.ID}] = true
	}
	return explained
}

// isOfLiveEntry reports whether a leftover is the first half of a replacement that has no second half.
func (t *tracer) isOfLiveEntry(step *preview.Step) bool {
	if !t.Form.IsText() {
		return !step.Old.Delete
	}
	if t.state == nil || t.Step(step.URN) != nil {
		return false
	}
	live := t.state.Live(step.URN)
	return live != nil && !live.HasCopies()
}

// deleteCopies returns the entries that are marked for deletion. Only the state is sure to have them all.
func (t *tracer) deleteCopies() []*snapshot.Resource {
	if t.state != nil {
		return slices.DeleteFunc(slices.Clone(t.state.Resources), func(r *snapshot.Resource) bool { return !r.Delete })
	}
	var copies []*snapshot.Resource
	for _, step := range t.Leftovers {
		copies = append(copies, step.Old)
	}
	return copies
}

// mayFindGone reports whether a text may be of a refresh that drops one of the objects of a URN, without showing which.
func (t *tracer) mayFindGone(urn snapshot.URN) bool {
	step := t.Step(urn)
	if !t.Form.IsText() || step == nil || step.Action != preview.Delete {
		return false
	}
	return t.Command == preview.RefreshCommand || t.mayBeRefreshed(step)
}

func (t *tracer) pendingDeleteCause(urn snapshot.URN, copies []*snapshot.Resource) *Cause {
	ids := make([]string, len(copies))
	for i, r := range copies {
		ids[i] = t.mask.ID(r)
	}
	cause := &Cause{
		leftovers: copies,
		Kind:      "pending-delete",
		URN:       urn,
		Action:    preview.Delete,
		Verdict:   Real,
		Message: fmt.Sprintf("the next update deletes %s that an earlier replacement left behind (%s). "+
			"A preview does not show such deletions", words.Count(len(ids), "old object"), words.Some(ids, 5)),
		Advice: "If an old object must not be deleted, remove its entry from the state. " +
			"The object then stays in the cloud, and Pulumi no longer manages it.",
		Commands: []suggest.Command{t.forgetCopies(urn, copies).With("--write")},
	}
	if t.mayFindGone(urn) {
		cause.Verdict = Uncertain
		cause.Message += ". The text may be from a refresh that finds such an object gone"
	}
	if t.finding(checkid.SharedID, urn).Severity == doctor.Error {
		cause.Verdict = Damage
		cause.Advice = "An entry that is marked for deletion has the ID of the object that is in use. " +
			"Remove that entry from the state before any update."
		fix := suggest.Doctor("fix", "--include-review", "--only", checkid.SharedID, "--write")
		cause.Commands = []suggest.Command{fix}
	}
	return cause
}

// forgetCopies returns the command that scan has for a single delete copy, and otherwise one for all of a URN.
func (t *tracer) forgetCopies(urn snapshot.URN, copies []*snapshot.Resource) suggest.Command {
	if choices := t.finding(checkid.PendingDelete, urn).Choices; len(copies) == 1 && len(choices) == 1 {
		return suggest.Doctor(choices[0].Args...)
	}
	forget := suggest.Doctor("edit", "forget", "--urn", string(urn), "--pending-delete")
	if t.state != nil { // the selection also has the copies that delete nothing
		copies = slices.Collect(t.state.Entries(urn))
	}
	if slices.ContainsFunc(copies, func(r *snapshot.Resource) bool { return r.Delete && r.Protect }) {
		forget = forget.With("--include-protected")
	}
	if t.state != nil && t.state.Live(urn) == nil && len(t.state.Dependents(copies[0])) > 0 {
		forget = forget.With("--keep-dependents")
	}
	return forget
}
