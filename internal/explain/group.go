package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

// A Group is one fault in one or more resources: causes of one kind and verdict, with one way out.
// A report for people shows and counts it as one cause.
type Group []*Cause

// GroupCauses puts together the causes whose commands differ at most in the resource that they name, and those without
// commands that have the same reason, and the renames of one move.
// A group has the place of its first cause, so its commands still work in order.
func GroupCauses(causes []*Cause) []Group {
	var groups []Group
	index, numbers := map[groupKey]int{}, newCommandNumbers()
	for _, cause := range causes {
		k := cause.groupKey(numbers)
		if i, seen := index[k]; seen {
			groups[i] = append(groups[i], cause)
			continue
		}
		index[k] = len(groups)
		groups = append(groups, Group{cause})
	}
	for _, g := range groups {
		g.dropRepeats()
		if g.isMove() {
			g.describeMove()
		}
	}
	return groups
}

type groupKey struct {
	kind, advice, commands, message string
	move                            snapshot.URN
	verdict                         Verdict
	severity                        doctor.Severity
	hasHazard                       bool
}

func (c *Cause) groupKey(numbers commandNumbers) groupKey {
	if c.renaming != nil { // those that are not certain have no move, and go by the reason for that
		return groupKey{kind: c.Kind, move: c.renaming.move, message: c.renaming.old.doubt}
	}
	k := groupKey{kind: c.Kind, verdict: c.Verdict, advice: c.Advice, hasHazard: len(c.Hazards) > 0}
	k.severity = c.Severity
	if c.SharesWayOut {
		return k
	}
	commands := slices.Clone(c.Commands)
	for _, option := range c.Options {
		commands = append(commands, option.Command)
	}
	isOtherURN := func(arg string) bool { return arg != string(c.URN) && snapshot.URN(arg).Valid() }
	for _, command := range commands {
		if !slices.ContainsFunc(command.Args, isOtherURN) { // otherwise it cannot be merged with others
			command = command.Without(string(c.URN))
		}
		k.commands += fmt.Sprintln(numbers.of(command), command.NeedsPreview)
	}
	if k.commands == "" {
		k.message = c.general()
	}
	return k
}

// Commands returns the way out for the whole group: the first commands of its causes as one, then the second.
func (g Group) Commands() []suggest.Command {
	if g.isMove() {
		return commandsOf(mergeEdits(g))
	}
	var commands []suggest.Command
	if g[0].SharesWayOut {
		for _, cause := range g {
			commands = append(commands, cause.Commands...)
		}
		return slices.CompactFunc(commands, func(a, b suggest.Command) bool { return a.String() == b.String() })
	}
	for place := range g[0].Commands {
		commands = append(commands, g.merge(func(c *Cause) suggest.Command { return c.Commands[place] })...)
	}
	return commands
}

// OptionCommands returns the commands that take one of the options for the whole group.
func (g Group) OptionCommands(place int) []suggest.Command {
	return g.merge(func(c *Cause) suggest.Command { return c.Options[place].Command })
}

func (g Group) merge(commandOf func(*Cause) suggest.Command) []suggest.Command {
	alike := make([]suggest.Command, len(g))
	for i, cause := range g {
		alike[i] = commandOf(cause)
	}
	return suggest.Merge(alike)
}

// CommonProperties returns the changes that each of several causes has, or nil if they differ.
func (g Group) CommonProperties() []PropertyChange {
	differs := func(c *Cause) bool { return !slices.Equal(c.Properties, g[0].Properties) }
	if len(g) == 1 || slices.ContainsFunc(g, differs) {
		return nil
	}
	return g[0].Properties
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

// GroupHazards returns each hazard of the causes once, in groups that have one way out.
func GroupHazards(causes []*Cause) [][]Hazard {
	var groups [][]Hazard
	index, seen := map[[2]string]int{}, map[Hazard]bool{}
	for _, cause := range causes {
		for _, hazard := range cause.Hazards {
			key := [2]string{hazard.Kind, hazard.Advice}
			if _, known := index[key]; !known {
				index[key] = len(groups)
				groups = append(groups, nil)
			}
			if !seen[hazard] {
				seen[hazard] = true
				groups[index[key]] = append(groups[index[key]], hazard)
			}
		}
	}
	return groups
}
