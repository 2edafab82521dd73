package report

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func describeUpdate(u *fleet.Update) string {
	kind := u.Kind
	if u.Result != "" {
		kind += " " + u.Result
	}
	if u.Kind == "current" {
		kind = "current state"
	}
	return fmt.Sprintf("%s  %s, CLI %s", u.Time.Format(time.RFC3339), kind, cmp.Or(u.Version, "unknown"))
}

// History writes what each update did to the stack's health.
func (p *Printer) History(source string, h *fleet.History) {
	p.Linef(Bold, "%s: stack %s, %s", source, h.Stack, words.Count(len(h.Updates)-1, "update"))
	p.Blank()
	for _, u := range h.Updates {
		p.update(h, u)
	}
	p.Blank()
	if h.Healthy == nil {
		p.Line(Bold, "No checkpoint with resources is free of errors.")
	} else {
		p.Line(Bold, "The last healthy checkpoint: "+describeUpdate(h.Healthy))
		p.Line(Plain, "  "+h.Healthy.Path)
	}
	if repair := h.RepairCommand(); repair != "" {
		p.Line(Plain, "A repair keeps what later updates did, so try that before a restore:")
		p.Line(Cyan, "  "+repair)
	}
}

func (p *Printer) update(h *fleet.History, u *fleet.Update) {
	if u.Err != nil {
		p.Linef(Red, "%s: cannot be read: %v", u.Path, u.Err)
		return
	}
	counts := words.Count(u.Resources, "resource") + ", " + words.Count(u.Errors, "error")
	if u.Resolved > 0 {
		counts += ", " + words.Count(u.Resolved, "earlier finding") + " resolved"
	}
	p.Line(Bold, describeUpdate(u)+": "+counts)
	harms := describeHarms(u)
	if u.Kind == "current" && u.Before != "" && len(harms) > 0 {
		p.Line(Plain, "    An import, a state command or an interrupted update has done this since the last update:")
	}
	shown := p.limit(len(harms), mostInGroup)
	for _, harm := range harms[:shown] {
		p.Line(Yellow, "    "+harm)
	}
	p.more("    ", len(harms)-shown)
	commands := h.RestoreCommands(u)
	if commands != nil {
		p.Line(Plain, "    If that was not meant, and the objects still exist, "+
			"take the entries from the checkpoint before:")
	}
	for _, command := range commands {
		p.Line(Cyan, "      "+command)
	}
}

// describeHarms returns a line for each finding that an update brought in, and each resource that it dropped.
func describeHarms(u *fleet.Update) []string {
	var lines []string
	for _, f := range u.Introduced {
		line := fmt.Sprintf("brought in %s %s", f.Severity, f.Check)
		if f.URN != "" {
			line += ": " + f.URN
		}
		lines = append(lines, line)
	}
	for _, urn := range u.Dropped {
		lines = append(lines, "dropped "+urn)
	}
	return lines
}

// HistoryJSON writes the history for programs.
func HistoryJSON(out io.Writer, h *fleet.History) error {
	type jsonUpdate struct {
		Checkpoint string        `json:"checkpoint"`
		Kind       string        `json:"kind"`
		Result     string        `json:"result"`
		Time       time.Time     `json:"time"`
		CLIVersion string        `json:"cliVersion"`
		Resources  int           `json:"resources"`
		Errors     int           `json:"errors"`
		Error      string        `json:"error,omitempty"`
		Introduced []jsonFinding `json:"introduced"`
		Dropped    []string      `json:"dropped"`
		Commands   []string      `json:"commands"`
	}
	document := struct {
		SchemaVersion int          `json:"schemaVersion"`
		Stack         string       `json:"stack"`
		Updates       []jsonUpdate `json:"updates"`
		LastHealthy   string       `json:"lastHealthy"`
	}{SchemaVersion: schemaVersion, Stack: h.Stack}
	target := suggest.Target{Stack: suggest.Stack{Name: h.Stack}}
	for _, u := range h.Updates {
		update := jsonUpdate{
			Checkpoint: u.Path,
			Kind:       u.Kind,
			Result:     u.Result,
			Time:       u.Time,
			CLIVersion: u.Version,
			Resources:  u.Resources,
			Errors:     u.Errors,
			Introduced: jsonFindings(u.Introduced, target),
			Dropped:    orEmpty(u.Dropped),
			Commands:   orEmpty(h.RestoreCommands(u)),
		}
		if u.Err != nil {
			update.Error = u.Err.Error()
		}
		document.Updates = append(document.Updates, update)
	}
	if h.Healthy != nil {
		document.LastHealthy = h.Healthy.Path
	}
	return writeJSON(out, document)
}
