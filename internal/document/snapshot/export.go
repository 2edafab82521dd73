package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/property"
)

// ErrNoResources is returned in place of an export that would empty the stack it is imported into.
var ErrNoResources = errors.New("the state has no resources, and importing such a file empties a stack")

// Export returns the state as a file for `pulumi stack import`. An export keeps its bytes,
// less any messages around the JSON and an understated version. The result must not be written to.
func (s *Snapshot) Export() ([]byte, error) {
	if err := s.checkWhole(); err != nil {
		return nil, err
	}
	if s.Checkpoint || s.Understated != nil {
		converted, err := s.AsExport()
		if err != nil {
			return nil, err
		}
		return converted.Export()
	}
	return s.withoutMessages(), nil
}

// EmptyExport returns the export of a state that has no resources, and so empties the stack that it is imported into.
func (s *Snapshot) EmptyExport() []byte {
	return fmt.Appendf(nil, `{"version":%d,"deployment":%s}`, completeVersion, cmp.Or(s.Deployment.Raw, "{}"))
}

// checkWhole refuses a state that must not take the place of a stack's.
func (s *Snapshot) checkWhole() error {
	switch {
	case s.Redacted:
		return ErrRedacted
	case s.Partial:
		return ErrPartial
	case len(s.Resources) == 0:
		return ErrNoResources
	}
	return nil
}

// withoutMessages returns the text, less any messages around the JSON.
func (s *Snapshot) withoutMessages() []byte {
	start, end := 0, len(s.text)
	if strings.Trim(s.text[:s.document.Offset], jsonscan.Whitespace) != "" {
		start = s.document.Offset
	}
	if after := s.text[s.document.End():]; strings.Trim(after, jsonscan.Whitespace) != "" {
		end = s.document.End()
		for _, newline := range []string{"\n", "\r\n"} {
			if strings.HasPrefix(after, newline) {
				end += len(newline)
			}
		}
	}
	return jsonscan.Bytes(s.text[start:end])
}

// Rewritable reports whether an export can take the place of the file that s was read from.
func (s *Snapshot) Rewritable() bool { return !s.Checkpoint && !s.compressed }

// AsExport returns a checkpoint with its envelope swapped for an export's, and an export with its true version.
func (s *Snapshot) AsExport() (*Snapshot, error) {
	if !s.Checkpoint && s.Understated != nil {
		return s.Apply([]Edit{RestateVersion()})
	}
	if !s.Checkpoint {
		return s, nil
	}
	if len(s.Resources) == 0 {
		return nil, ErrNoResources
	}
	envelope := `{"version":` + strconv.Itoa(s.Version)
	if s.features.IsSet() || len(s.Features) > 0 {
		envelope += `,"features":` + s.featureList()
	}
	layout := property.LayoutOf(s.document)
	envelope, err := layout.Format(envelope+`,"deployment":null}`, "")
	if err != nil {
		return nil, err
	}
	// The deployment moves up a level. No line break can be inside a JSON string.
	deployment := s.Deployment.Raw
	if layout.Indent != "" && s.document.Get("checkpoint").Exists() {
		deployment = strings.ReplaceAll(deployment, "\n"+layout.Indent, "\n")
	}
	hole := strings.LastIndex(envelope, "null")
	text := envelope[:hole] + deployment + envelope[hole+len("null"):] + "\n"
	if layout.Newline == "\r\n" {
		text = strings.TrimSuffix(text, "\n") + layout.Newline
	}
	return s.derive(text, nil, s.All, s.named)
}
