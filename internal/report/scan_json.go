package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/fleet"
	"github.com/stack-doctor/stack-doctor/internal/fleet/config"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

type jsonState struct {
	Source  string `json:"source"`
	Stack   string `json:"stack"`
	Project string `json:"project"`
	Error   string `json:"error,omitempty"`
}

func newJSONState(source, stack, project string, err error) jsonState {
	state := jsonState{Source: source, Stack: stack, Project: project}
	if err != nil {
		state.Error = err.Error()
	}
	return state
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
	// Reason is that of the ignore that hides it.
	Reason string `json:"reason,omitempty"`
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
		state := newJSONState(r.Name, r.StackName, r.Project, r.Err)
		out.text(separator + "\n  ")
		out.write(bytes.TrimSuffix(encode(out, state), []byte("}"))) // the object stays open for the findings
		target := scan.Target(r)
		out.findings("findings", jsonFindings(r.Findings, target))
		if r.Ignored != nil {
			out.findings("ignored", jsonIgnored(r.Ignored, target))
		}
		if r.Known != nil {
			out.findings("baselined", jsonFindings(r.Known, target))
		}
		if omitted := fleet.Summarise(r).Omitted; omitted > 0 {
			out.text(fmt.Sprintf(`,"omitted":%d`, omitted))
		}
		out.text("}")
		separator = ","
	}
	out.text("\n],")
	if c := scan.Baseline; c != nil {
		out.text(`"baseline":`)
		out.write(encode(out, jsonComparison{orEmpty(c.Gone), orEmpty(c.Unscanned)}))
		out.text(",")
	}
	out.text(`"summary":`)
	out.write(encode(out, fleet.Summarise(scan.Results...)))
	out.text("}\n")
	return out.writer.Flush()
}

type jsonComparison struct {
	Gone      []fleet.BaselineEntry `json:"gone"`
	Unscanned []string              `json:"unscanned"`
}

func jsonIgnored(ignored []config.Ignored, target suggest.Target) []jsonFinding {
	list := make([]jsonFinding, len(ignored))
	for i, f := range ignored {
		list[i] = jsonFindings([]doctor.Finding{f.Finding}, target)[0]
		list[i].Reason = f.By.Reason
	}
	return list
}

// findings writes one more member of an object that is open.
func (s *jsonStream) findings(key string, findings []jsonFinding) {
	s.text(`,"` + key + `":[`)
	for i, f := range findings {
		if i > 0 {
			s.text(",")
		}
		s.text("\n    ")
		s.write(encode(s, f))
	}
	s.text("]")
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
func encode[T jsonState | jsonFinding | jsonComparison | fleet.Summary](s *jsonStream, value T) []byte {
	s.buffer.Reset()
	_ = s.encoder.Encode(value) // these types always encode
	return bytes.TrimSuffix(s.buffer.Bytes(), []byte("\n"))
}
