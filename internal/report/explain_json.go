package report

import (
	"io"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain"
)

type jsonCause struct {
	Kind       string          `json:"kind"`
	URN        snapshot.URN    `json:"urn"`
	Affected   []snapshot.URN  `json:"affected"`
	Verdict    explain.Verdict `json:"verdict"`
	HoldsData  bool            `json:"holdsData"`
	Message    string          `json:"message"`
	Properties []jsonProperty  `json:"properties"`
	Alias      snapshot.URN    `json:"alias,omitempty"`
	Advice     string          `json:"advice"`
	Commands   []string        `json:"commands"`
}

// ExplainJSON writes the causes for programs. They are not grouped: each resource has its own.
func ExplainJSON(out io.Writer, e Explanation) error {
	commands := explain.CommandLines(e.Causes, e.Target)
	causes := make([]jsonCause, len(e.Causes))
	for i, c := range e.Causes {
		causes[i] = jsonCause{
			Kind:       c.Kind,
			URN:        c.URN,
			Affected:   make([]snapshot.URN, len(c.Affected)),
			Verdict:    c.Verdict,
			HoldsData:  c.HoldsData,
			Message:    c.Message,
			Properties: make([]jsonProperty, len(c.Properties)),
			Alias:      c.Alias,
			Advice:     e.Target.Stack.Prose(c.Advice),
			Commands:   orEmpty(commands[i]),
		}
		for j, affected := range c.Affected {
			causes[i].Affected[j] = affected.URN
		}
		for j, change := range c.Properties {
			causes[i].Properties[j] = jsonProperty(change)
		}
	}
	return writeJSON(out, struct {
		SchemaVersion int         `json:"schemaVersion"`
		Source        string      `json:"source"`
		Causes        []jsonCause `json:"causes"`
	}{schemaVersion, e.Source, causes})
}
