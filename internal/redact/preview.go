package redact

import (
	"errors"
	"slices"
	"strings"

	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/explain/diagnose"
	"github.com/stack-doctor/stack-doctor/internal/explain/preview"
)

// errNotJSON refuses text, in which nothing tells Pulumi's words from the user's for certain.
var errNotJSON = errors.New("only a preview that is plain JSON can be redacted. " +
	"To get one, run: pulumi preview --json > preview.json")

// A Preview is the JSON of Pulumi's runs, without any text around it.
type Preview struct {
	documents []string // a digest is one, and so is each event
	log       preview.Log
}

// ParsePreview reads a digest or a stream of events.
func ParsePreview(data []byte) (*Preview, error) {
	log, err := preview.Parse(data)
	if err != nil {
		return nil, err
	}
	text, err := jsonscan.Decode(data)
	if err != nil {
		return nil, err
	}
	p := &Preview{documents: findDocuments(text), log: log}
	if !p.hasStepsOf([]byte(strings.Join(p.documents, "\n"))) {
		return nil, errNotJSON
	}
	return p, nil
}

// findDocuments returns the objects and arrays that start a line. It reads each part of the text once.
func findDocuments(text string) []string {
	var documents []string
	for {
		if text = strings.TrimLeft(text, jsonscan.Whitespace+","); text == "" {
			return documents
		}
		lines := 1
		if text[0] == '{' || text[0] == '[' {
			scanner := jsonscan.NewScanner(text, 0)
			if _, end := scanner.Value(); scanner.Err() == nil {
				documents, text = append(documents, text[:end]), text[end:]
				continue
			}
			if syntax, ok := errors.AsType[*jsonscan.SyntaxError](scanner.Err()); ok {
				lines = max(syntax.Line-1, 1)
			}
		}
		for range lines {
			_, text, _ = strings.Cut(text, "\n")
		}
	}
}

// hasStepsOf reports whether other output has the same runs, with as many steps.
func (p *Preview) hasStepsOf(data []byte) bool {
	log, err := preview.Parse(data)
	return err == nil && slices.EqualFunc(p.log, log, func(a, b *preview.Preview) bool {
		return a.Form == b.Form && !a.Form.IsText() && len(a.Steps) == len(b.Steps)
	})
}

// countMessages counts the errors and warnings that explain may know by their words.
func (p *Preview) countMessages() int {
	count := 0
	for _, run := range p.log {
		count += len(run.Warnings) + len(run.Loose)
		if run.Failure != nil {
			count += len(run.Failure.Messages)
		}
	}
	return count
}

func (r *redactor) preview(p *Preview) ([]byte, error) {
	var out []byte
	for _, document := range p.documents {
		out = append(append(out, r.rewrite(document, place{role: run})...), '\n')
	}
	if !p.hasStepsOf(out) { // as when another program has wrapped the events in keys of its own
		return nil, errNotJSON
	}
	return out, nil
}

// message keeps of a diagnostic only the words of Pulumi's that explain goes by.
func (r *redactor) message(text string) string {
	filler := r.opaque(text)
	if phrase := diagnose.Phrase(text); phrase != "" {
		filler = phrase + " (" + filler + ")"
	}
	rename := func(urn snapshot.URN) snapshot.URN { return snapshot.URN(r.urn(string(urn))) }
	return preview.Outline(text, filler, rename)
}
