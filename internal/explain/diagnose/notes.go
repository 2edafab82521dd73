package diagnose

import (
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func (d *diagnoser) notes(causes []*explain.Cause) []string {
	notes := append(d.elsewhere.sentences(), d.noteOnUnknown())
	if !d.HidesCommands {
		notes = append(notes, d.noteOnPlaceholders(causes))
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

// noteOnUnknown passes over an error that may be one more line about what has been answered.
func (d *diagnoser) noteOnUnknown() string {
	isAnswered := d.causes != nil || d.elsewhere != nil
	var names []string
	count := 0
	for _, m := range d.unknown {
		if m.URN == "" && isAnswered || d.answered[m.URN] || d.elsewhere.has(m.URN) {
			continue
		}
		count++
		if m.URN != "" {
			names = append(names, m.URN.Name())
		}
	}
	if count == 0 {
		return ""
	}
	what := "this error"
	if names != nil {
		what = "the error of " + words.Some(slices.Compact(names), mostNames)
	}
	return "stack-doctor does not know " + what + ", so it cannot say whether the state is at fault."
}

func (d *diagnoser) noteOnPlaceholders(causes []*explain.Cause) string {
	target := suggest.Target{Stack: suggest.Stack{Name: d.run.Stack}}
	if d.State != nil || d.IsLive {
		target.Stack.Name = "known"
	}
	used := map[string]bool{}
	for _, lines := range explain.CommandLines(causes, target) {
		for word := range strings.FieldsSeq(strings.Join(lines, " ")) {
			used[word] = true
		}
	}
	isUsed := func(placeholder string) bool { return used[placeholder] }
	found := filter(placeholders, isUsed)
	if found == nil {
		return ""
	}
	note := "In the commands, fill in " + words.Some(found, len(found)) + "."
	switch {
	case d.State == nil && !d.IsLive && slices.ContainsFunc(fromState, isUsed):
		note += " With --state or --stack, explain fills in what the state shows."
	case d.State != nil && used[anyURN]:
		note += " The error does not show which entry of the state it is about."
	}
	return note
}

// These stand, in a printed command, for what the user has to fill in.
const (
	anyURN      = "URN"
	anyProvider = "PROVIDER-URN"
	anyPath     = "outputs.PATH"
	anyOwnStack = "ITS-STACK"
	anyVersion  = "VERSION"
	anyType     = "NEW-TYPE"
	anyValue    = "JSON-VALUE"
	anyURL      = "URL"
	anySnapshot = "SNAPSHOT-NAME"
	anyConfig   = "KUBECONFIG-FILE"
)

var (
	fromState    = []string{anyURN, anyProvider, anyPath, suggest.UnknownID, suggest.UnknownStack}
	placeholders = slices.Concat(fromState,
		[]string{suggest.AnyFile, suggest.OlderState, anyOwnStack},
		[]string{anyVersion, anyType, anyValue, anyURL, anySnapshot, anyConfig})
)
