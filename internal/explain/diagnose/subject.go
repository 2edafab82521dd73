package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// These find the resource and the entry that a message is about, where Pulumi does not say.

// takeOnlyStep gives a cause without a resource that of its run's only step with one of some actions.
// A diff does not say whose an error is, but it shows the steps that have begun.
func (m *match) takeOnlyStep(actions ...preview.Action) {
	if m.cause.URN != "" || m.message.Run == nil {
		return
	}
	var found []*preview.Step
	for _, action := range actions {
		found = append(found, m.stepsOf(m.message.Run)[action]...)
		if len(found) > 1 {
			return
		}
	}
	if len(found) == 1 {
		m.setURN(found[0].URN)
	}
}

// takeOnlyNamed gives a cause without a resource the only one that passes a test and whose object the message names.
func (m *match) takeOnlyNamed(test func(*snapshot.Resource) bool) {
	if m.cause.URN != "" {
		return
	}
	if named := m.namedEntries(test); len(named) == 1 {
		m.setURN(named[0].URN)
	}
}

// namedEntries returns a few of the entries that pass a test, and whose objects' names or IDs the message has.
func (m *match) namedEntries(test func(*snapshot.Resource) bool) []*snapshot.Resource {
	const mostLookedAt = 64
	var found []*snapshot.Resource
	for _, word := range m.nameWords() {
		named := m.byName()[word]
		for _, r := range named[:min(len(named), mostLookedAt)] {
			if len(found) < mostLookedAt && test(r) && !slices.Contains(found, r) {
				found = append(found, r)
			}
		}
	}
	return found
}

// failedEntry returns the entry that an operation failed on, and the flags that select no other. A URN alone would
// also select the new object of a replacement, so where the entry is not known they ask for the ID.
func (m *match) failedEntry() (*snapshot.Resource, []string) {
	entry := m.entry()
	switch {
	case entry == nil:
	case entry.HasCopies():
		entry = m.failedCopy()
	case m.hasSuccessor() && !entry.Delete && !m.showsObjectOf(entry):
		entry = nil
	}
	if entry != nil {
		return entry, suggest.Select(m.State, entry, m.needsID(entry))
	}
	return nil, []string{"--urn", m.urnArgument(), "--id", cmp.Or(m.shownID(), suggest.UnknownID)}
}

// hasSuccessor reports whether the run may have made a new object under the URN of the one that it failed on.
func (m *match) hasSuccessor() bool {
	if step := m.step(); step != nil && step.Action == preview.Replace {
		return step.Order != preview.DeletesFirst
	}
	return m.message.Op == "delete-replaced"
}

// idInMessage matches how AWS's provider names an object: "deleting S3 Bucket (logs)".
var idInMessage = pattern.MustCompile(`\b(?:deleting|reading) [A-Z][\w ]* \((\w\S*)\): `)

// shownID returns the ID that the message or its step shows, or "". A wrong one selects nothing.
func (m *match) shownID() string {
	id := m.find(idInMessage)
	if step := m.step(); id == "" && step != nil && step.Old != nil && m.mask.ID(step.Old) == step.Old.ID {
		id = step.Old.ID
	}
	if m.mask.Text(id) != id {
		return ""
	}
	return id
}

func (m *match) showsObjectOf(entry *snapshot.Resource) bool {
	return entry.ID == m.shownID() || m.namedEntries(func(r *snapshot.Resource) bool { return r == entry }) != nil
}

// noteIfSettled reports whether the state no longer has the object that an operation failed on, and if so says that.
// An edit would then land on the object that took its place.
func (m *match) noteIfSettled() bool {
	entry := m.entry()
	isOther := entry != nil && !entry.HasCopies() && m.shownID() != "" && !m.showsObjectOf(entry)
	if !isOther && !m.isAbsentFromState() {
		return false
	}
	m.cause.Verdict = explain.Uncertain
	m.cause.Message += ". The state that explain has no longer has that object"
	m.cause.Advice = "Change nothing: either this has been settled since, or the state is of another time. " +
		"Preview the stack to see where it stands."
	return true
}

func (m *match) needsID(r *snapshot.Resource) bool {
	return r.HasCopies() && r.ID != "" && m.mask.ID(r) == r.ID
}

// failedCopy chooses among the entries of one URN, or returns nil if it cannot.
func (m *match) failedCopy() *snapshot.Resource {
	if named := m.namedEntries(func(r *snapshot.Resource) bool { return r.URN == m.cause.URN }); len(named) == 1 {
		return named[0]
	}
	if m.message.Op != "delete-replaced" {
		return nil
	}
	var old *snapshot.Resource
	for r := range m.State.Entries(m.cause.URN) {
		if r.Delete && old != nil {
			return nil
		}
		if r.Delete {
			old = r
		}
	}
	return old
}

// forget returns the dry run that forgets the entry that an operation failed on.
func (m *match) forget() suggest.Command {
	entry, selection := m.failedEntry()
	if entry == nil {
		return suggest.Doctor("edit", "forget").With(selection...).With("--keep-dependents")
	}
	return suggest.Forget(m.State, entry, m.needsID(entry))
}

// nameWords returns the words of the message that may be the name or the ID of an object.
func (m *match) nameWords() []string {
	text := urnInText.ReplaceAllString(m.text, " ") // a logical name is often the object's too
	found := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune(` "'(),[]`, c) })
	for _, word := range slices.Clone(found) {
		word = strings.TrimRight(word, ".:")
		found = append(found, word, word[strings.LastIndexAny(word, "/:")+1:])
	}
	return found
}

var urnInText = pattern.MustCompile(`urn:pulumi:\S+`)
