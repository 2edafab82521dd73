package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

// A Group is one fault in one or more resources: causes of one kind and verdict, with one way out.
// A report for people shows and counts it as one cause.
type Group []*Cause

// GroupCauses puts together the causes that the same commands remove, and those without commands that have the same
// reason and advice. A group has the place of its first cause, so the groups' commands still work in order.
func GroupCauses(causes []*Cause) []Group {
	type key struct {
		kind, advice, commands, message string
		verdict                         Verdict
	}
	var groups []Group
	index := map[key]int{}
	for _, cause := range causes {
		k := key{kind: cause.Kind, verdict: cause.Verdict, advice: cause.Advice}
		for _, command := range cause.Commands {
			k.commands += fmt.Sprintln(command, command.NeedsPreview)
		}
		if k.commands == "" {
			k.message = cause.general()
		}
		if i, seen := index[k]; seen {
			groups[i] = append(groups[i], cause)
			continue
		}
		index[k] = len(groups)
		groups = append(groups, Group{cause})
	}
	for _, g := range groups {
		g.dropRepeats()
	}
	return groups
}

func (c *Cause) general() string { return cmp.Or(c.generalMessage, c.Message) }

// dropRepeats takes the group's own resources out of its trees, where nothing is listed below them.
// It puts copies in the group, and leaves the causes themselves as they are.
func (g Group) dropRepeats() {
	if len(g) == 1 {
		return
	}
	own := make(map[snapshot.URN]bool, len(g))
	for _, cause := range g {
		own[cause.URN] = true
	}
	for i, cause := range g {
		copied := *cause
		copied.Affected = nil
		nextDepth := 0
		for _, affected := range slices.Backward(cause.Affected) {
			if hasBranch := nextDepth > affected.Depth; hasBranch || !own[affected.URN] {
				copied.Affected = append(copied.Affected, affected)
				nextDepth = affected.Depth
			}
		}
		slices.Reverse(copied.Affected)
		g[i] = &copied
	}
}

// CommonMessage returns one message that holds for each of several causes.
// It is empty for a single cause, and for causes whose reasons differ.
func (g Group) CommonMessage() string {
	message := g[0].general()
	if len(g) == 1 || slices.ContainsFunc(g, func(c *Cause) bool { return c.general() != message }) {
		return ""
	}
	return message
}
