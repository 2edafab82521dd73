package explain

import (
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Verdict says whether a cause would really replace or delete anything.
type Verdict string

// The verdicts.
const (
	Real      Verdict = "real"         // the program asks for it
	Damage    Verdict = "state-damage" // a repair of the state avoids it
	Uncertain Verdict = "uncertain"    // it depends on a value that only the update will know
	NoVerdict Verdict = "unknown"
)

// A Cause is a root cause of replacements or deletions in one resource, or the cause of one of Pulumi's messages.
// Its text holds no secret.
type Cause struct {
	// Kind is always given as a literal: the tests of advice read the kinds from the source.
	Kind    string
	URN     snapshot.URN
	Action  preview.Action // on the resource itself
	Verdict Verdict
	// Message is a sentence without its first capital and its last full stop, like that of a finding.
	Message    string
	Properties []PropertyChange
	// Advice, in whole sentences, and Commands are the way out.
	Advice   string
	Commands []suggest.Command
	// Alias is the old URN of a renamed resource, for the program to name.
	Alias snapshot.URN
	// Details are lines to show below the resource. Only the causes of a Group have them.
	Details []string
	// Affected are the other resources that are replaced or deleted because of it, depth first.
	Affected  []Affected
	HoldsData bool // it or any of those
	// RisksOwnData is set if the cause's own resource holds data, and is replaced, is deleted or has an error.
	RisksOwnData bool
	// Protected is set if the cause's own resource is protected, and replaced or deleted.
	Protected bool
	Hazards   []Hazard

	// Severity is that of Pulumi's message, and Quote its words. Only the cause of a message has them, and only its
	// URN may be empty.
	Severity doctor.Severity
	Quote    string
	// Options are the ways out where a person has to choose one.
	Options []Option
	// SharesWayOut is set if the commands of all causes of this kind make one sequence, of which each has a part.
	SharesWayOut bool

	mayCollide     []*preview.Step      // the replacements for which the preview leaves the hazard SameObject open
	generalMessage string               // Message without what is particular to the resource, if the two differ
	origin         *preview.Step        // whose followers the cause affects; nil if it has no step
	direct         []*preview.Step      // the steps that a cause without an origin affects
	leftovers      []*snapshot.Resource // the delete copies of a pending delete
	renaming       *renaming            // of a rename
	doubtful       *doubtfulDelete      // of a removal that may be a rename
	namesVersions  bool                 // Message says that the provider's version changes
}

// An Option is one of several ways out. Its command is a dry run, or asks before it changes anything.
type Option struct {
	Purpose string
	Command suggest.Command
}

// RenamedTo returns the new URN of a renamed resource, and "" for any other cause.
func (c *Cause) RenamedTo() snapshot.URN {
	if c.renaming == nil {
		return ""
	}
	return c.renaming.old.partner.URN
}

// ReachesProtected reports whether the cause's own resource, or any that it affects, is protected.
func (c *Cause) ReachesProtected() bool {
	return c.Protected || slices.ContainsFunc(c.Affected, func(a Affected) bool { return a.Protected })
}

// HazardKinds returns the kinds of the cause's hazards, each once.
func (c *Cause) HazardKinds() []string {
	var kinds []string
	for _, hazard := range c.Hazards {
		if !slices.Contains(kinds, hazard.Kind) {
			kinds = append(kinds, hazard.Kind)
		}
	}
	return kinds
}

// SameObject is the hazard of an update that collides with, or deletes, the very object that it keeps.
const SameObject = "same-object"

// A Hazard is harm that the update would do beyond what the preview shows.
type Hazard struct {
	Kind string
	// URN is the cause's own resource, or one that the cause affects.
	URN snapshot.URN
	// Message and Advice are whole sentences.
	Message, Advice string
}

// A PropertyChange is a property with its old and new value, rendered and masked.
type PropertyChange struct{ Path, Old, New string }

// An Affected is a resource in the tree below a cause.
type Affected struct {
	URN       snapshot.URN
	Action    preview.Action
	Depth     int // 1 for a resource that the cause affects directly
	HoldsData bool
	Protected bool
}

// Count returns how many resources the causes replace and delete. Each counts once, whatever its number of causes.
func Count(causes []*Cause) (replaced, deleted int) {
	urns := map[preview.Action]map[snapshot.URN]bool{preview.Replace: {}, preview.Delete: {}}
	for _, cause := range causes {
		if cause.Action.Destructive() {
			urns[cause.Action][cause.URN] = true
		}
		for _, affected := range cause.Affected {
			urns[affected.Action][affected.URN] = true
		}
	}
	return len(urns[preview.Replace]), len(urns[preview.Delete])
}

// CommandLines returns the commands of each cause for a target: those of its options, and then those that work in the
// order of the causes.
func CommandLines(causes []*Cause, target suggest.Target) [][]string {
	ways := make([][]suggest.Command, len(causes))
	for i, cause := range causes {
		ways[i] = cause.Commands
	}
	lines := target.Sequence(ways)
	for i, cause := range causes {
		var options []string
		for _, option := range cause.Options {
			options = append(options, target.Line(option.Command))
		}
		lines[i] = append(options, lines[i]...)
	}
	return lines
}
