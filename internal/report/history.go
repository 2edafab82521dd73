package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func describeUpdate(u *fleet.Update) string {
	kind := strings.TrimSpace(u.Kind + " " + u.Result)
	if u.IsCurrent() {
		kind = "current state"
	}
	if u.Number > 0 {
		kind = u.Name + ", " + kind
	}
	return fmt.Sprintf("%s  %s, CLI %s", u.Time.Format(time.RFC3339), kind, cmp.Or(u.CLIVersion, "unknown"))
}

// History writes what each update did to the stack. source is the backend's directory, if the user named one.
func (p *Printer) History(source string, h *fleet.History) {
	heading := fmt.Sprintf("stack %s, %s", h.Stack.Name, words.Count(len(h.Updates)-1, "update"))
	if source != "" {
		heading = source + ": " + heading
	}
	p.Line(Bold, heading)
	if h.Unread > 0 {
		p.Linef(Yellow, "Not read: %s. A higher --limit reads more.", words.Count(h.Unread, "earlier update"))
	}
	p.Blank()
	for _, u := range h.Updates {
		p.update(h, u)
	}
	p.orphans(h.Orphans())
	p.Blank()
	if h.Healthy == nil {
		p.Line(Bold, "No checkpoint with resources is finished and free of errors.")
	} else {
		p.Line(Bold, "The last healthy checkpoint: "+describeUpdate(h.Healthy))
		p.Line(Plain, "  "+h.Healthy.Name)
	}
	if h.Current().Unfinished {
		p.Line(Plain, "An update has not finished. To see whether it is still running, and what it has left:")
		p.Line(Cyan, "  "+h.Stack.Recover())
	}
	if repair := h.RepairCommand(); repair != "" {
		p.Line(Plain, "A repair keeps what later updates did, so try that before a restore:")
		p.Line(Cyan, "  "+repair)
	}
}

func (p *Printer) update(h *fleet.History, u *fleet.Update) {
	if u.Err != nil {
		p.failure(u.Name+": cannot be read", u.Err)
		return
	}
	p.Line(Bold, describeUpdate(u)+": "+updateCounts(u))
	if p.Verbose {
		for _, urn := range u.Deleted {
			p.Line(Plain, "    deleted "+urn)
		}
	}
	harms := describeHarms(u)
	if u.IsCurrent() && u.Before != nil && len(harms) > 0 {
		p.Line(Plain, "    An import, a state command or an unfinished update has done this since the last update:")
	}
	p.list(Yellow, "    ", harms)
	if slices.ContainsFunc(u.Drops, func(d *fleet.Drop) bool { return d.Uncertain }) {
		p.Paragraph("    ", doubtOf(u))
	}
	p.commands("If that was not meant, and the objects still exist, take the entries from the checkpoint before:",
		h.RestoreCommands(u))
	p.commands("To take back an entry whose object still exists:", h.UncertainRestore(u))
}

func (p *Printer) commands(heading string, lines []string) {
	for i, line := range lines {
		if i == 0 {
			p.Line(Plain, "    "+heading)
		}
		p.Line(Cyan, "      "+line)
	}
}

func updateCounts(u *fleet.Update) string {
	counts := []string{words.Count(u.Resources, "resource"), words.Count(u.Errors, "error")}
	if len(u.Deleted) > 0 {
		counts = append(counts, fmt.Sprint(len(u.Deleted), " deleted by Pulumi"))
	}
	if u.Resolved > 0 {
		counts = append(counts, words.Count(u.Resolved, "earlier finding")+" resolved")
	}
	if u.Unfinished {
		counts = append(counts, "not finished")
	}
	return strings.Join(counts, ", ")
}

// describeHarms returns a line for each finding that an update brought in, and each entry that the state lost.
func describeHarms(u *fleet.Update) []string {
	var lines []string
	for _, f := range u.Introduced {
		line := fmt.Sprintf("brought in %s %s", f.Severity, f.Check)
		if f.URN != "" {
			line += ": " + f.URN
		}
		lines = append(lines, line)
	}
	for _, d := range u.Drops {
		lines = append(lines, describeDrop(d))
	}
	return lines
}

func describeDrop(d *fleet.Drop) string {
	switch {
	case d.MovedTo != "":
		return fmt.Sprintf("moved %s to the stack %s", d.URN, d.MovedTo)
	case d.Kind == fleet.ChangedID && d.Uncertain:
		return fmt.Sprintf("changed the ID of %s from %q to %q", d.URN, d.ID, d.NewID)
	case d.Kind == fleet.ChangedID:
		return fmt.Sprintf("changed the ID of %s from %q to %q, with no replacement", d.URN, d.ID, d.NewID)
	case d.Kind == fleet.NotFound:
		return "dropped " + d.URN + ", whose object the refresh did not find"
	case d.Uncertain:
		return "deleted or dropped " + d.URN
	}
	return "dropped " + d.URN + ", which no update deleted"
}

// doubtOf says why it is not known which of an update's drops are Pulumi's own doing.
func doubtOf(u *fleet.Update) string {
	if u.Unfinished || u.FollowsKilled {
		return "An update that has not finished leaves no count of its steps, so that may be its own doing."
	}
	doubt := fmt.Sprintf("The update counted %s and %s, which is too few for all that. It does not record which.",
		words.Count(u.ResourceChanges["delete"], "deletion"), words.Count(u.ResourceChanges["replace"], "replacement"))
	if u.Refreshes() {
		doubt += " Its refresh may have found the others gone."
	}
	return doubt
}

func (p *Printer) orphans(orphans []*fleet.Drop) {
	if len(orphans) == 0 {
		return
	}
	p.Blank()
	p.Linef(Bold, "%s: the stack has lost track of these objects, and nothing shows that they were deleted.",
		words.Count(len(orphans), "orphan"))
	lines := make([]string, len(orphans))
	for i, d := range orphans {
		lines[i] = fmt.Sprintf("%q, once %s", d.ID, d.URN)
		if d.Uncertain {
			lines[i] += " (it may have been deleted)"
		}
	}
	p.list(Yellow, "  ", lines)
	p.Paragraph("", "Look for each in the cloud: an update that was killed leaves no history, and may have deleted "+
		"it. One that exists still costs money, and may hold the data that its successor lacks. "+
		"Restore its entry where a command above does that; otherwise adopt it or delete it.")
}
