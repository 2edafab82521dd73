package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

type jsonState struct {
	Source  string `json:"source"`
	Stack   string `json:"stack"`
	Project string `json:"project"`
	Error   string `json:"error,omitempty"`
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

func jsonFindings(findings []doctor.Finding, target suggest.Target) []jsonFinding {
	out := make([]jsonFinding, len(findings))
	for i, f := range findings {
		out[i] = jsonFinding{Check: f.Check, Severity: f.Severity.String(), URN: f.URN, Path: f.Path, Line: f.Line, Message: f.Message}
		if f.Fix != nil {
			if out[i].Fix = (&jsonFix{f.Fix.Description, "review"}); f.Fix.Safe {
				out[i].Fix.Safety = "safe"
			}
		}
		for _, choice := range f.Choices {
			out[i].Commands = append(out[i].Commands, target.Line(suggest.Doctor(choice.Args...)))
		}
		out[i].Commands = append(out[i].Commands, target.Lines(suggest.StepsOf(&findings[i]))...)
	}
	return out
}

// ScanJSON writes every finding singly, a line each. It streams, since a scan can have a great many.
func ScanJSON(to io.Writer, scan Scan) error {
	out := bufio.NewWriterSize(to, 64<<10)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	// write puts a value between two pieces of the frame, less the given end of its own.
	write := func(before string, value any, trim, after string) {
		line.Reset()
		line.WriteString(before)
		_ = encoder.Encode(value) // these types always encode
		line.Truncate(line.Len() - len(trim+"\n"))
		line.WriteString(after)
		_, _ = out.Write(words.InertJSON(line.Bytes())) // Flush reports it
	}
	write(`{"schemaVersion":`, schemaVersion, "", `,"states":[`)
	between := "\n  "
	for _, r := range scan.Results {
		if r.Skipped {
			continue
		}
		state := jsonState{Source: r.Name, Stack: r.StackName, Project: r.Project}
		if r.Err != nil {
			state.Error = r.Err.Error()
		}
		write(between, state, "}", `,"findings":[`)
		between = "\n    "
		for _, f := range jsonFindings(r.Findings, scan.Target(r)) {
			write(between, f, "", "")
			between = ",\n    "
		}
		_, _ = out.WriteString("]}")
		between = ",\n  "
	}
	write("\n],\"summary\":", fleet.Summarise(scan.Results...), "", "}\n")
	return out.Flush()
}
