package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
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
	Column   int      `json:"column,omitempty"`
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
		out[i] = jsonFinding{
			Check:    f.Check,
			Severity: f.Severity.String(),
			URN:      f.URN,
			Path:     f.Path,
			Line:     f.Line,
			Column:   f.Column,
			Message:  f.Message,
			Fix:      jsonFixOf(f.Fix),
		}
		for _, choice := range f.Choices {
			out[i].Commands = append(out[i].Commands, target.Line(suggest.Doctor(choice.Args...)))
		}
		out[i].Commands = append(out[i].Commands, target.Lines(suggest.StepsOf(&findings[i]))...)
	}
	return out
}

func jsonFixOf(fix *doctor.Fix) *jsonFix {
	switch {
	case fix == nil:
		return nil
	case fix.Safe:
		return &jsonFix{fix.Description, "safe"}
	}
	return &jsonFix{fix.Description, "review"}
}

// ScanJSON writes every finding singly, a line each. It streams, since a scan can have a great many.
func ScanJSON(to io.Writer, scan Scan) error {
	out := newJSONStream(to)
	out.text(fmt.Sprintf(`{"schemaVersion":%d,"states":[`, schemaVersion))
	separator := ""
	for _, r := range scan.Results {
		if r.Skipped {
			continue
		}
		state := jsonState{Source: r.Name, Stack: r.StackName, Project: r.Project}
		if r.Err != nil {
			state.Error = r.Err.Error()
		}
		out.text(separator + "\n  ")
		out.write(bytes.TrimSuffix(encode(out, state), []byte("}"))) // the object stays open for the findings
		out.text(`,"findings":[`)
		for i, f := range jsonFindings(r.Findings, scan.Target(r)) {
			if i > 0 {
				out.text(",")
			}
			out.text("\n    ")
			out.write(encode(out, f))
		}
		out.text("]}")
		separator = ","
	}
	out.text("\n],\"summary\":")
	out.write(encode(out, fleet.Summarise(scan.Results...)))
	out.text("}\n")
	return out.writer.Flush()
}

// A jsonStream writes a document in pieces. Its writer's Flush reports any error.
type jsonStream struct {
	writer  *bufio.Writer
	buffer  bytes.Buffer
	encoder *json.Encoder // into buffer
}

func newJSONStream(to io.Writer) *jsonStream {
	s := &jsonStream{writer: bufio.NewWriterSize(to, 64<<10)}
	s.encoder = json.NewEncoder(&s.buffer)
	s.encoder.SetEscapeHTML(false)
	return s
}

func (s *jsonStream) text(text string) { _, _ = s.writer.WriteString(text) }

func (s *jsonStream) write(encoded []byte) { _, _ = s.writer.Write(words.InertJSON(encoded)) }

// encode returns a value as one line of JSON, which is valid until the next call.
func encode[T jsonState | jsonFinding | fleet.Summary](s *jsonStream, value T) []byte {
	s.buffer.Reset()
	_ = s.encoder.Encode(value) // these types always encode
	return bytes.TrimSuffix(s.buffer.Bytes(), []byte("\n"))
}
