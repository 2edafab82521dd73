package report

import (
	"encoding/json"
	"io"

	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/inspect"
)

type jsonView struct {
	fleet.Row
	HoldsData bool                       `json:"holdsData"`
	Inputs    map[string]json.RawMessage `json:"inputs"`
	Outputs   map[string]json.RawMessage `json:"outputs"`
	Sizes     map[string]int             `json:"sizes"`
	Findings  []jsonFinding              `json:"findings"`
	Impact    *inspect.Impact            `json:"impact"`
}

// ShowJSON writes the resources for programs.
func ShowJSON(out io.Writer, show Show) error {
	views := make([]jsonView, len(show.Views))
	for i, v := range show.Views {
		sizes := map[string]int{}
		values := func(side string, properties []inspect.Property) map[string]json.RawMessage {
			byPath := map[string]json.RawMessage{}
			for _, p := range properties {
				byPath[p.Path], sizes[side+"."+p.Path] = p.Whole(), p.Bytes
			}
			return byPath
		}
		views[i] = jsonView{
			Row: v.Row, HoldsData: v.HoldsData,
			Inputs: values("inputs", v.Inputs), Outputs: values("outputs", v.Outputs),
			Sizes: sizes, Findings: jsonFindings(v.Findings, show.Target), Impact: v.Impact,
		}
	}
	return writeJSON(out, struct {
		SchemaVersion int        `json:"schemaVersion"`
		Source        string     `json:"source"`
		Resources     []jsonView `json:"resources"`
	}{schemaVersion, show.Source, views})
}
