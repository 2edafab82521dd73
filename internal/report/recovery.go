package report

import (
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/provider/fate"
	"github.com/stack-doctor/stack-doctor/internal/recovery"
	"github.com/stack-doctor/stack-doctor/internal/store"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

// Recovery writes what has happened to a stack, and the numbered steps.
func (p *Printer) Recovery(plan *recovery.Plan) {
	if len(plan.Steps) == 0 {
		p.Linef(Bold, "stack %s: found nothing to recover from.", plan.Stack.Name)
	} else {
		p.Linef(Bold, "stack %s: %s to take. Nothing has been changed.",
			plan.Stack.Name, words.Count(len(plan.Steps), "step"))
		p.Blank()
		p.Line(Bold, "What happened:")
	}
	for _, incident := range plan.Incidents {
		p.Paragraph("  - ", incident.Message)
		p.list(Plain, "      ", incident.Details)
	}
	p.copies(plan.Copies)
	for i, step := range plan.Steps {
		p.Blank()
		p.step(strconv.Itoa(i+1)+". ", step)
	}
	for _, note := range plan.Notes {
		p.Blank()
		p.Paragraph("", note)
	}
}

func (p *Printer) step(number string, step recovery.Step) {
	indent := fmt.Sprintf("%*s", len(number), "")
	if step.URN != "" {
		p.Line(Bold, number+step.URN)
		number = indent
	}
	p.Paragraph(number, step.Message)
	// None of a list is left out: the user is to agree to all of it.
	for _, list := range step.Lists {
		p.Paragraph(indent, list.Heading)
		for _, line := range list.Lines {
			p.Line(Yellow, indent+"  - "+line)
		}
	}
	if len(step.Lists) > 0 && len(step.Commands) > 0 {
		p.Line(Plain, indent+"Run:")
	}
	for _, command := range step.Commands {
		p.Line(Cyan, indent+"  "+command)
	}
}

// copies lists all that were read, and the first few others.
func (p *Printer) copies(copies []*recovery.Copy) {
	const mostUnread = 6
	if len(copies) == 0 {
		return
	}
	rows, unread := [][]string{{"  KIND", "WRITTEN", "FILE", "STATE"}}, 0
	for _, c := range copies {
		if c.Status == recovery.NotRead {
			if unread++; unread > mostUnread && !p.Verbose {
				continue
			}
		}
		rows = append(rows, []string{"  " + string(c.Kind), c.Time.Format(time.RFC3339), c.Path, describeCopy(c)})
	}
	p.Blank()
	p.Line(Bold, "The backend's copies:")
	p.table(rows)
	p.more("  ", len(copies)+1-len(rows))
}

func describeCopy(c *recovery.Copy) string {
	switch c.Status {
	case recovery.Chosen:
		return words.Count(c.Resources, "resource") + ", chosen"
	case recovery.Whole:
		return words.Count(c.Resources, "resource") + ", no newer than the chosen state"
	case recovery.Unusable:
		return "unusable: " + c.Problem
	default:
		return "older, not read"
	}
}

type (
	jsonIncident struct {
		Kind    recovery.IncidentKind `json:"kind"`
		Message string                `json:"message"`
		Details []string              `json:"details"`
	}
	jsonCopy struct {
		Kind    store.CopyKind      `json:"kind"`
		Path    string              `json:"path"`
		Time    time.Time           `json:"time"`
		Status  recovery.CopyStatus `json:"status"`
		Problem string              `json:"problem,omitempty"`
	}
	jsonSecret struct {
		URN  string    `json:"urn"`
		Path string    `json:"path"`
		Fate fate.Fate `json:"fate"`
	}
	jsonStep struct {
		Kind     recovery.StepKind `json:"kind"`
		URN      string            `json:"urn,omitempty"`
		Message  string            `json:"message"`
		Commands []string          `json:"commands"`
	}
	jsonRecovery struct {
		SchemaVersion int            `json:"schemaVersion"`
		Stack         string         `json:"stack"`
		Incidents     []jsonIncident `json:"incidents"`
		Copies        []jsonCopy     `json:"copies,omitempty"`
		Secrets       []jsonSecret   `json:"secrets,omitempty"`
		Steps         []jsonStep     `json:"steps"`
		Notes         []string       `json:"notes"`
	}
)

// RecoveryJSON writes the plan for programs.
func RecoveryJSON(out io.Writer, plan *recovery.Plan) error {
	document := jsonRecovery{
		SchemaVersion: schemaVersion, Stack: plan.Stack.Name,
		Incidents: []jsonIncident{}, Steps: []jsonStep{}, Notes: orEmpty(plan.Notes),
	}
	for _, incident := range plan.Incidents {
		document.Incidents = append(document.Incidents,
			jsonIncident{incident.Kind, incident.Message, orEmpty(incident.Details)})
	}
	for _, c := range plan.Copies {
		document.Copies = append(document.Copies, jsonCopy{c.Kind, c.Path, c.Time, c.Status, c.Problem})
	}
	for _, secret := range plan.Secrets {
		document.Secrets = append(document.Secrets, jsonSecret(secret))
	}
	for _, step := range plan.Steps {
		message := step.Message
		for _, list := range step.Lists {
			message += "\n" + list.String()
		}
		document.Steps = append(document.Steps, jsonStep{step.Kind, step.URN, message, orEmpty(step.Commands)})
	}
	return writeJSON(out, document)
}
