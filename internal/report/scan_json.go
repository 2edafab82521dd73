package report

import (
	"io"

	"github.com/stack-doctor/stack-doctor/doctor"
)

type jsonScan struct {
	SchemaVersion int         `json:"schemaVersion"`
	States        []jsonState `json:"states"`
	Summary       Summary     `json:"summary"`
}

type jsonState struct {
	Source   string        `json:"source"`
	Stack    string        `json:"stack"`
	Project  string        `json:"project"`
	Error    string        `json:"error,omitempty"`
	Findings []jsonFinding `json:"findings"`
}

type jsonFinding struct {
	Check    string   `json:"check"`
	Severity string   `json:"severity"`
	URN      string   `json:"urn"`
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Message  string   `json:"message"`
	Fix      *jsonFix `json:"fix"`
	Commands []string `json:"commands,omitempty"`
}

type jsonFix struct {
	Description string `json:"description"`
	Safety      string `json:"safety"`
}

func jsonFindings(findings []doctor.Finding, target Target) []jsonFinding {
	out := make([]jsonFinding, len(findings))
	for i, f := range findings {
		out[i] = jsonFinding{Check: f.Check, Severity: f.Severity.String(), URN: f.URN, Path: f.Path, Line: f.Line, Message: f.Message}
		if f.Fix != nil {
			if out[i].Fix = (&jsonFix{f.Fix.Description, "review"}); f.Fix.Safe {
				out[i].Fix.Safety = "safe"
			}
		}
		for _, choice := range f.Choices {
			out[i].Commands = append(out[i].Commands, target.Command(choice.Args...))
		}
	}
	return out
}

// ScanJSON writes every finding singly.
func ScanJSON(out io.Writer, scan Scan) error {
	document := jsonScan{SchemaVersion: schemaVersion, States: []jsonState{}, Summary: Summarise(scan.Results...)}
	for _, r := range scan.Results {
		state := jsonState{Source: r.Name, Stack: r.StackName, Project: r.Project, Findings: jsonFindings(r.Findings, scan.target(r))}
		if r.Err != nil {
			state.Error = r.Err.Error()
		}
		if !r.Skipped {
			document.States = append(document.States, state)
		}
	}
	return writeJSON(out, document)
}
