package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/change/diff"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

const (
	longestFullDiff = 40 // in lines
	mostAlike       = 5  // resources that are named for one change
)

// vitalFields decide which object an entry manages, and whether Pulumi may delete it.
var vitalFields = []string{"id", "protect", "retainOnDelete", "delete", "external"}

// Edits writes what a command changes in a state. donor, which may be nil, is the state that entries came from.
//
// Unless the printer is verbose, a long diff is summarised: a change that several resources have in common is written
// once, links that only follow a rename are counted, and a routine change is shown by a few examples. Every resource
// that is added or removed, or in which one of vitalFields changes, is still named.
func (p *Printer) Edits(changes *diff.Diff, donor *snapshot.Snapshot) {
	if p.Verbose || linesOf(changes) <= longestFullDiff {
		p.Diff(changes, donor)
		return
	}
	s := summarise(newDiffer(changes, donor))
	p.lines(s.propertyLines("", s.Sections, diff.Change{}))
	isComplete := s.followingLinks == 0
	for _, alike := range gatherRoutine(s.sets) {
		p.alikeChanges(s.differ, alike)
		isComplete = isComplete && alike.shown() == len(alike.changes)
	}
	if s.followingLinks > 0 {
		p.Linef(Yellow, "~ The new URNs also replace the old ones in %s.", words.Count(s.followingLinks, "link"))
	}
	p.moves(s.differ)
	if !isComplete {
		p.Line(Plain, "This is a summary; --verbose shows every change.")
	}
}

// linesOf returns about how long a diff is when it is written in full.
func linesOf(d *diff.Diff) int {
	lines := len(d.Changes)
	for _, change := range d.Changes {
		if isRenamed(change) {
			lines++
		}
		for _, difference := range change.Properties {
			lines++
			if difference.Old.Exists() && difference.New.Exists() {
				lines++
			}
		}
	}
	return lines
}

// A diffSummary is a diff whose changes are sorted into sets that read the same.
type diffSummary struct {
	differ
	sets           []*alikeChanges // in the order of their first changes
	followingLinks int             // which the changes in the sets no longer have
}

// alikeChanges are changes that the same lines describe, or routine ones to the same properties.
type alikeChanges struct {
	changes []diff.Change
	lines   []styledLine // nil if each change has its own
}

// shown returns how many of the resources a summary names.
func (a *alikeChanges) shown() int {
	if slices.ContainsFunc(a.changes[0].Properties, isVital) {
		return len(a.changes)
	}
	return min(len(a.changes), mostAlike)
}

func summarise(d differ) diffSummary {
	renames := map[snapshot.URN]snapshot.URN{}
	for _, change := range d.Changes {
		if isRenamed(change) {
			renames[change.Old.URN] = change.New.URN
		}
	}
	s := diffSummary{differ: d}
	byText, isRepeated := map[string]*alikeChanges{}, findRepeated(d.Changes)
	for i, change := range d.Changes {
		// Most routine changes are never shown, and masking their values would be most of the work.
		if change.Old == nil || change.New == nil || isRoutineChange(change) && !isRepeated[i] {
			s.sets = append(s.sets, &alikeChanges{changes: []diff.Change{change}})
			continue
		}
		all := change.Properties
		change.Properties = slices.DeleteFunc(slices.Clone(all), func(difference property.Difference) bool {
			return followsRename(difference, renames)
		})
		s.followingLinks += len(all) - len(change.Properties)
		lines := append(renameLines(change), d.propertyLines("    ", change.Properties, change)...)
		if len(lines) == 0 {
			continue
		}
		text := joinLines(lines)
		if byText[text] == nil {
			byText[text] = &alikeChanges{lines: lines}
			s.sets = append(s.sets, byText[text])
		}
		byText[text].changes = append(byText[text].changes, change)
	}
	return s
}

func joinLines(lines []styledLine) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.text)
		text.WriteByte('\n')
	}
	return text.String()
}

// followsRename reports whether a difference is in a link that names the same resource as before, by its new URN.
func followsRename(d property.Difference, renames map[snapshot.URN]snapshot.URN) bool {
	if len(renames) == 0 || len(d.Path) == 0 || isVital(d) {
		return false
	}
	switch d.Path[0].Key {
	case "inputs", "outputs":
		return false
	case "provider":
		was, oldID, _ := snapshot.SplitReference(d.Old.Text())
		is, newID, _ := snapshot.SplitReference(d.New.Text())
		return is != "" && renames[was] == is && oldID == newID
	}
	is := snapshot.URN(d.New.Text())
	return is != "" && renames[snapshot.URN(d.Old.Text())] == is
}

func isVital(d property.Difference) bool {
	return len(d.Path) > 0 && slices.Contains(vitalFields, d.Path[0].Key)
}

// renameLines describes a rename by the parts of the URN that change, which many resources can have in common.
func renameLines(change diff.Change) []styledLine {
	if !isRenamed(change) {
		return nil
	}
	was, is := change.Old.Parts, change.New.Parts
	var lines []styledLine
	for _, part := range []struct{ name, was, is string }{
		{"stack", was.Stack, is.Stack},
		{"project", was.Project, is.Project},
		{"parent types", was.Ancestry, is.Ancestry},
		{"type", was.Type, is.Type},
		{"name", was.Name, is.Name},
	} {
		if part.was != part.is {
			text := fmt.Sprintf("    renamed, from the %s %q to %q", part.name, part.was, part.is)
			lines = append(lines, styledLine{Yellow, text})
		}
	}
	if lines == nil { // a malformed URN has no parts
		return []styledLine{{Yellow, "    renamed to " + string(change.New.URN)}}
	}
	return lines
}

func (p *Printer) alikeChanges(d differ, alike *alikeChanges) {
	count, shown := len(alike.changes), alike.shown()
	if count == 1 || alike.lines == nil {
		for _, change := range alike.changes[:shown] {
			p.change(d, change)
		}
		if shown < count {
			p.Linef(Yellow, "~ The same properties also change in %s, with other values.",
				words.Count(count-shown, "more resource"))
		}
		return
	}
	p.Linef(Yellow, "~ %d resources get the same change:", count)
	p.lines(alike.lines)
	p.Line(Yellow, "  They are:")
	for _, change := range alike.changes[:shown] {
		p.Line(Yellow, "    "+d.label(change.Old, false))
	}
	if shown < count {
		p.Linef(Yellow, "    and %d more", count-shown)
	}
}
