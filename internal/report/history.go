package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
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
		if u.Err != nil {
			p.Linef(Red, "%s: cannot be read: %v", u.Path, u.Err)
			continue
		}
		line := fmt.Sprintf("%s: %s, %s", describeUpdate(u), words.Count(u.Resources, "resource"), words.Count(u.Errors, "error"))
		if u.Resolved > 0 {
			line += fmt.Sprintf(", %d resolved", u.Resolved)
		}
		p.Line(Bold, line)
		if u.Kind == "current" && u.Before != "" && len(u.Introduced)+len(u.Dropped) > 0 {
			p.Line(Plain, "    since the last update, by an import, a state command or an update that was cut short:")
		}
		var lines []string
		for _, f := range u.Introduced {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("brought in %s %s: %s", f.Severity, f.Check, f.URN), ": "))
		}
		for _, urn := range u.Dropped {
			lines = append(lines, "dropped "+urn)
		}
		shown := p.limit(len(lines), mostInGroup)
		for _, line := range lines[:shown] {
			p.Line(Yellow, "    "+line)
		}
		if shown < len(lines) {
			p.Linef(Plain, "    and %d more; --verbose lists them.", len(lines)-shown)
		}
		if commands := h.RestoreCommands(u); commands != nil {
			p.Line(Plain, "    If that was not meant, and the objects still exist, take the entries from the checkpoint before:")
			for _, command := range commands {
				p.Line(Cyan, "      "+command)
			}
		}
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
	for _, u := range h.Updates {
		update := jsonUpdate{
			Checkpoint: u.Path, Kind: u.Kind, Result: u.Result, Time: u.Time, CLIVersion: u.Version, Resources: u.Resources, Errors: u.Errors,
			Introduced: jsonFindings(u.Introduced, suggest.Target{Stack: suggest.Stack{Name: h.Stack}}), Dropped: orEmpty(u.Dropped), Commands: orEmpty(h.RestoreCommands(u)),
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
