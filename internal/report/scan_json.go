package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/parallel"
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
	for i := range findings {
		out[i] = newJSONFinding(&findings[i], target)
	}
	return out
}

func newJSONFinding(f *doctor.Finding, target suggest.Target) jsonFinding {
	out := jsonFinding{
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
		out.Commands = append(out.Commands, target.Line(suggest.Doctor(choice.Args...)))
	}
	if steps := suggest.StepsOf(f); len(steps) > 0 {
		out.Commands = append(out.Commands, target.Lines(steps)...)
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
	out := &jsonStream{bufio.NewWriterSize(to, 64<<10)}
	out.text(fmt.Sprintf(`{"schemaVersion":%d,"states":[`, schemaVersion))
	separator := ""
	for _, r := range scan.Results {
		if r.Skipped {
			continue
		}
		state := newJSONState(r.Name, r.StackName, r.Project, r.Err)
		out.text(separator + "\n  ")
		out.write(bytes.TrimSuffix(encode(state), []byte("}"))) // the object stays open for the findings
		target := scan.Target(r)
		plain := func(f *doctor.Finding) jsonFinding { return newJSONFinding(f, target) }
		writeFindings(out, "findings", r.Findings, plain)
		if r.Ignored != nil {
			writeFindings(out, "ignored", r.Ignored, func(f *config.Ignored) jsonFinding {
				ignored := plain(&f.Finding)
				ignored.Reason = f.By.Reason
				return ignored
			})
		}
		if r.Known != nil {
			writeFindings(out, "baselined", r.Known, plain)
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
		out.write(encode(jsonComparison{orEmpty(c.Gone), orEmpty(c.Unscanned)}))
		out.text(",")
	}
	out.text(`"summary":`)
	out.write(encode(fleet.Summarise(scan.Results...)))
	out.text("}\n")
	return out.writer.Flush()
}

type jsonComparison struct {
	Gone      []fleet.BaselineEntry `json:"gone"`
	Unscanned []string              `json:"unscanned"`
}

// writeFindings writes one more member of an object that is open.
func writeFindings[Finding any](s *jsonStream, key string, findings []Finding, convert func(*Finding) jsonFinding) {
	// Each part is encoded on a processor of its own. Only a few are in memory at once.
	const perPart, perRound = 32, 512
	encodePart := func(part []Finding) *jsonEncoder {
		e := encoders.Get().(*jsonEncoder)
		e.buffer.Reset()
		for i := range part {
			e.buffer.WriteString(",\n    ")
			appendLine(e, convert(&part[i]))
		}
		return e
	}
	s.text(`,"` + key + `":[`)
	skipped := len(",")
	for round := range slices.Chunk(findings, perRound) {
		for _, e := range parallel.Parts(round, perPart, encodePart) {
			s.write(e.buffer.Bytes()[skipped:])
			skipped = 0
			encoders.Put(e)
		}
	}
	s.text("]")
}

// A jsonStream writes a document in pieces. Its writer's Flush reports any error.
type jsonStream struct{ writer *bufio.Writer }

func (s *jsonStream) text(text string) { _, _ = s.writer.WriteString(text) }

func (s *jsonStream) write(encoded []byte) { _, _ = s.writer.Write(words.InertJSON(encoded)) }

// A jsonEncoder encodes into its own buffer.
type jsonEncoder struct {
	buffer  bytes.Buffer
	encoder *json.Encoder
}

var encoders = sync.Pool{New: func() any { return newJSONEncoder() }}

func newJSONEncoder() *jsonEncoder {
	e := &jsonEncoder{}
	e.encoder = json.NewEncoder(&e.buffer)
	e.encoder.SetEscapeHTML(false)
	return e
}

type streamed interface {
	jsonState | jsonFinding | jsonComparison | fleet.Summary
}

// appendLine adds a value as one line of JSON, without its line break.
func appendLine[T streamed](e *jsonEncoder, value T) {
	_ = e.encoder.Encode(value) // these types always encode
	e.buffer.Truncate(e.buffer.Len() - len("\n"))
}

func encode[T streamed](value T) []byte {
	e := newJSONEncoder()
	appendLine(e, value)
	return e.buffer.Bytes()
}
