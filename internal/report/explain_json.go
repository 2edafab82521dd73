package report

import (
	"io"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
	"github.com/stack-doctor/stack-doctor/internal/explain/gate"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

type jsonCause struct {
	Kind       string          `json:"kind"`
	URN        snapshot.URN    `json:"urn"`
	Affected   []snapshot.URN  `json:"affected"`
	Verdict    explain.Verdict `json:"verdict"`
	HoldsData  bool            `json:"holdsData"`
	Protected  bool            `json:"protected"`
	Hazards    []string        `json:"hazards"`
	Message    string          `json:"message"`
	Properties []jsonProperty  `json:"properties"`
	Alias      snapshot.URN    `json:"alias,omitempty"`
	Advice     string          `json:"advice"`
	Commands   []string        `json:"commands"`
	Severity   string          `json:"severity,omitempty"`
	Options    []jsonOption    `json:"options,omitempty"`
}

type jsonOption struct {
	Purpose string `json:"purpose"`
	Command string `json:"command"`
}

// ExplainJSON writes the causes for programs. They are not grouped: each resource has its own.
func ExplainJSON(out io.Writer, e Explanation) error {
	all := e.allCauses()
	commands := explain.CommandLines(all, e.Target)
	causes := make([]jsonCause, len(all))
	for i, c := range all {
		causes[i] = jsonCause{
			Kind:       c.Kind,
			URN:        c.URN,
			Affected:   make([]snapshot.URN, len(c.Affected)),
			Verdict:    c.Verdict,
			HoldsData:  c.HoldsData,
			Protected:  c.ReachesProtected(),
			Hazards:    orEmpty(c.HazardKinds()),
			Message:    c.Message,
			Properties: make([]jsonProperty, len(c.Properties)),
			Alias:      c.Alias,
			Advice:     e.Target.Stack.Prose(adviceWithHazards(c)),
			Commands:   orEmpty(commands[i]),
		}
		for j, affected := range c.Affected {
			causes[i].Affected[j] = affected.URN
		}
		for j, change := range c.Properties {
			causes[i].Properties[j] = jsonProperty(change)
		}
		if c.Severity != 0 {
			causes[i].Severity = c.Severity.String()
		}
		for j, option := range c.Options {
			causes[i].Options = append(causes[i].Options, jsonOption{option.Purpose, commands[i][j]})
		}
	}
	notes := make([]string, len(e.Notes))
	for i, note := range e.Notes {
		notes[i] = e.Target.Stack.Prose(note)
	}
	return writeJSON(out, struct {
		SchemaVersion int             `json:"schemaVersion"`
		Source        string          `json:"source"`
		Form          preview.Form    `json:"form"`
		Outcome       explain.Outcome `json:"outcome"`
		Errors        []string        `json:"errors"`
		Gate          jsonGate        `json:"gate"`
		Resources     []jsonPlanned   `json:"resources"`
		Causes        []jsonCause     `json:"causes"`
		Notes         []string        `json:"notes"`
	}{
		schemaVersion, e.Source, e.Form, e.Outcome, orEmpty(e.Errors),
		jsonGate{e.Gate.Rules, e.Gate.Result, orEmpty(e.Gate.Reasons)}, jsonChangesOf(e.Gate), causes, notes,
	})
}

type jsonGate struct {
	FailOn  []gate.Rule `json:"failOn"`
	Result  gate.Result `json:"result"`
	Reasons []string    `json:"reasons"`
}

type jsonPlanned struct {
	URN       snapshot.URN   `json:"urn"`
	Operation preview.Action `json:"operation"`
	HoldsData bool           `json:"holdsData"`
	Protected bool           `json:"protected"`
	Retained  bool           `json:"retained"`
	Allowed   bool           `json:"allowed"`
	FailsGate bool           `json:"failsGate"`
}

func jsonChangesOf(verdict gate.Verdict) []jsonPlanned {
	list := make([]jsonPlanned, len(verdict.Changes))
	for i, c := range verdict.Changes {
		list[i] = jsonPlanned{c.URN, c.Action, c.HoldsData, c.Protected, c.Retained, c.IsAllowed(), c.Fails}
	}
	return list
}

// adviceWithHazards begins a cause's advice with what its first hazard is, and the way out of that.
func adviceWithHazards(c *explain.Cause) string {
	if len(c.Hazards) == 0 {
		return c.Advice
	}
	return c.Hazards[0].Message + " " + c.Hazards[0].Advice + " " + c.Advice
}
